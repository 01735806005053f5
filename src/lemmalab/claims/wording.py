"""Numbers, cases and authors' words, as inline Markdown with `$maths$`."""

import math
import re
from collections.abc import Mapping
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any

RELATIONS = {"<=": r"\le", "<": "<", ">=": r"\ge", ">": ">", "==": "="}
_GREEK = (
    "alpha|beta|gamma|delta|epsilon|zeta|eta|theta|kappa|lambda|mu|nu|xi|pi|rho|sigma|tau|phi"
    "|chi|psi|omega|Gamma|Delta|Theta|Lambda|Sigma|Phi|Psi|Omega"
)
_SYMBOL = re.compile(rf"(?:({_GREEK})|([A-Za-z]))(?:_?([0-9]+)|_([a-z]|min|max)|_)?")


def text(words: object) -> str:
    r"""Words that Markdown will show as they are.

    >>> print(text("costs $5 *each*"))
    costs \$5 \*each\*
    """
    return re.sub(r"[\\`*_$<>\[\]&~^|!#{}]", r"\\\g<0>", " ".join(str(words).split()))


def tex(number: Any, digits: int = 3) -> str:
    r"""A number in TeX, to so many significant digits. Short integers and fractions stay whole.

    >>> print(tex(0.000012345), tex(1e-9), tex(1234.5), tex(Fraction(1, 3)), tex(20000))
    1.23 \times 10^{-5} 10^{-9} 1230 1/3 20{,}000
    """
    if isinstance(number, int | Fraction):
        top, bottom = number.as_integer_ratio()
        if bottom == 1 and abs(top) < 10 ** max(9, digits):
            return f"{top:,}".replace(",", "{,}") if abs(top) >= 10_000 else str(top)
        if max(abs(top), bottom) < 10_000:
            return f"{top}/{bottom}"
    else:
        if not math.isfinite(number):
            return {"inf": r"\infty", "-inf": r"-\infty"}.get(str(number), r"\mathrm{NaN}")
        top, bottom = Decimal(repr(float(number))).as_integer_ratio()
    context = Context(prec=digits)
    rounded = context.divide(top, bottom).normalize(context)
    exponent = rounded.adjusted()
    if -4 < exponent < max(5, digits):
        return f"{rounded:f}"
    mantissa = f"{rounded.scaleb(-exponent, context):f}"
    factor = {"1": "", "-1": "-"}.get(mantissa, rf"{mantissa} \times ")
    return f"{factor}10^{{{exponent}}}"


def maths(number: Any, digits: int = 3) -> str:
    return f"${tex(number, digits)}$"


def digits_apart(first: Any, second: Any) -> int:
    """The fewest digits, from three, that show two numbers to differ.

    >>> digits_apart(1.00002, 1.0)
    6
    """
    return next((n for n in range(3, 18) if tex(first, n) != tex(second, n)), 3)


def count(number: float, noun: str) -> str:
    """A count with its noun. A question's points need not be whole.

    >>> count(1, "case"), count(1200, "case"), count(1.5, "point")
    ('1 case', '1,200 cases', '1.5 points')
    """
    return f"{number:,.12g} {noun}{'' if number == 1 else 's'}"


def place(keys: Mapping[str, Any]) -> str:
    r"""Where a case is, as a phrase to append, or nothing if it has no keys.

    >>> print(place({"law": "Student t", "delta": 0.05}).strip())
    at law = Student t, $\delta = 0.05$
    """
    return " at " + ", ".join(_key(*item) for item in keys.items()) if keys else ""


def _key(name: str, value: Any) -> str:
    if isinstance(value, str | bool):
        return f"{text(name)} = {text(value)}"
    digits = 4
    if isinstance(value, float) and math.isfinite(value):
        if float(f"{value:.10g}") == value:  # a short decimal is meant, so all of it is shown
            digits = max(digits, len(Decimal(repr(value)).normalize().as_tuple().digits))
        if 0.5 < abs(value) < 1e4:  # 0.9999999 is in the open interval (0, 1), and 1 is not
            digits = max(digits, digits_apart(value, float(round(value))))
    if letter := symbol(name):
        return f"${letter} = {tex(value, digits)}$"
    return f"{text(name)} = {maths(value, digits)}"


def symbol(column: str) -> str | None:
    r"""A column's name in TeX, if it is a symbol.

    >>> [symbol(name) for name in ("delta", "x1", "lambda_", "step_size")]
    ['\\delta', 'x_{1}', '\\lambda', None]
    """
    match = _SYMBOL.fullmatch(column)
    if not match:
        return None
    if column == "sigma2":
        return r"\sigma^2"
    greek, latin, number, word = match.groups()
    letter = latin or ("\\varepsilon" if greek == "epsilon" else f"\\{greek}")
    index = number or (rf"\mathrm{{{word}}}" if word in ("min", "max") else word)
    return f"{letter}_{{{index}}}" if index else letter


def lead(word: str, where: str, sentence: str) -> str:
    """A finding that names its case, unless there is nothing to name."""
    return f"{word}{where}: {sentence}" if where else sentence[0].upper() + sentence[1:]
