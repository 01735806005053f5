"""Numbers, cases and authors' words, as inline Markdown with `$maths$`."""

import math
import re
import sys
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any

Cell = bool | int | float | str
Number = int | float | Fraction

RELATIONS = {"<=": r"\le", "<": "<", ">=": r"\ge", ">": ">", "==": "="}
_GREEK = (
    "alpha|beta|gamma|delta|epsilon|zeta|eta|theta|kappa|lambda|mu|nu|xi|pi|rho|sigma|tau|phi"
    "|chi|psi|omega|Gamma|Delta|Theta|Lambda|Sigma|Phi|Psi|Omega"
)
_SYMBOL = re.compile(rf"(?:({_GREEK})|([A-Za-z]))(?:_?([0-9]+)|_([a-z]|min|max)|_)?")
_NUMBER = re.compile(r"-?[0-9]+(/[1-9][0-9]*|(\.[0-9]+)?(e[-+]?[0-9]{1,6})?)")
_VECTOR = rf"\[{_NUMBER.pattern}(, {_NUMBER.pattern})*\]"
_ARRAY = re.compile(rf"{_VECTOR}|\[{_VECTOR}(, {_VECTOR})*\]")
_MATRIX_WIDTH = 40  # characters of a row that fit the column of checks
_ALL_DIGITS = 17  # of a float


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
    return next((n for n in range(3, _ALL_DIGITS + 1) if tex(first, n) != tex(second, n)), 3)


def cell(value: Cell | Fraction) -> Cell:
    """A value as strict JSON can hold it. `as_number` reads it back.

    >>> cell(Fraction(3, 4)), cell(math.inf), cell(10**400)
    ('3/4', 'inf', '1.0000000000000000e+400')
    """
    if isinstance(value, bool | str):
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else str(value)
    top, bottom = value.as_integer_ratio()
    if max(abs(top), bottom) > sys.float_info.max:
        return f"{Decimal(top) / bottom:.16e}"
    return top if bottom == 1 else str(value)


def as_number(value: Cell | Fraction) -> Number | None:
    """The number in a cell, if it holds one."""
    if not isinstance(value, str):
        return None if isinstance(value, bool) else value
    if value in ("inf", "-inf"):
        return float(value)
    is_stored = _NUMBER.fullmatch(value) and ("/" in value or "e" in value)
    return Fraction(value) if is_stored else None


def is_array(value: Cell) -> bool:
    """Whether a cell holds a vector or a matrix, as a search writes them."""
    return isinstance(value, str) and bool(_ARRAY.fullmatch(value))


def key_tex(value: Cell, exact: bool) -> str | None:
    r"""The value of a case's key in TeX, unless it is text. A counterexample's must be `exact`.

    >>> print(key_tex(0.49999871, exact=True), key_tex(math.pi, exact=False))
    0.49999871 3.142
    >>> print(key_tex(0.9999999, True), key_tex(1 / 3, True), key_tex("[1, -1/3]", True))
    1 - 10^{-7} 1/3 [1, -1/3]
    """
    if isinstance(value, str) and is_array(value):
        written = value.strip("[]").split("], [")
        rows = [[_entry(x, exact) for x in row.split(", ")] for row in written]
        listed = ", ".join(f"[{', '.join(row)}]" for row in rows)
        if not value.startswith("[["):
            return listed
        if len(rows[0]) > 8 or max(len("".join(row)) for row in rows) > _MATRIX_WIDTH:
            return f"[{listed}]"  # which can run over several lines
        return r"\begin{bmatrix}" + r" \\ ".join(map(" & ".join, rows)) + r"\end{bmatrix}"
    number = as_number(value)
    return None if number is None else _number_key(number, exact)


def _entry(written: str, exact: bool) -> str:
    if exact or len(written) <= 4:
        return written if "/" in written else _number_key(float(written), exact)
    return tex(float(Fraction(written)), 4)


def _number_key(value: Number, exact: bool) -> str:
    if not isinstance(value, float):
        top, bottom = value.as_integer_ratio()
        if abs(top) >= 10**6 and bottom == 1 and len(str(top).rstrip("0")) < 3:
            return tex(float(top) if abs(top) < 1e300 else top)
        if not exact:
            return tex(value, 4)
        return tex(top, len(str(top))) if bottom == 1 else str(value)
    if not math.isfinite(value):
        return tex(value)
    written = Decimal(repr(value))
    digits = len(written.normalize().as_tuple().digits)
    if 0 < 1 - value < 1e-5:  # neither 1 nor a row of nines
        return f"1 - {tex(float(1 - written), _ALL_DIGITS if exact else 2)}"
    if digits > 10 and not exact:  # not a short decimal, which would be meant
        near_whole = 0.5 < abs(value) < 1e4
        return tex(value, max(4, digits_apart(value, float(round(value))) if near_whole else 4))
    if digits > 10 and float(ratio := Fraction(value).limit_denominator(1000)) == value:
        return str(ratio)
    return tex(value, max(digits, 4))


def symbol(column: str) -> str | None:
    r"""A column's name in TeX, if it is a symbol.

    >>> [symbol(name) for name in ("delta", "x1", "lambda_", "step_size")]
    ['\\delta', 'x_{1}', '\\lambda', None]
    """
    match = _SYMBOL.fullmatch({"eps": "epsilon", "lam": "lambda"}.get(column, column))
    if not match:
        return None
    if column == "sigma2":
        return r"\sigma^2"
    greek, latin, number, word = match.groups()
    letter = latin or ("\\varepsilon" if greek == "epsilon" else f"\\{greek}")
    index = number or (rf"\mathrm{{{word}}}" if word in ("min", "max") else word)
    return f"{letter}_{{{index}}}" if index else letter
