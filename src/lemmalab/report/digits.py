"""Numbers as TeX, with sensible digits and real exponents."""

import math
import re
from decimal import Context, Decimal
from fractions import Fraction

from lemmalab.outcome import Cell

Number = int | float | Fraction


def as_number(cell: Cell | Fraction) -> Number | None:
    """The number in a cell, if it holds one. Tables store a fraction as text, such as 3/4."""
    if isinstance(cell, str):
        return Fraction(cell) if re.fullmatch(r"-?[0-9]+/[1-9][0-9]*", cell) else None
    return None if isinstance(cell, bool) else cell


def significant(value: Number, digits: int, *, zeros: bool = True) -> str:
    r"""So many significant digits, with or without the zeros that end them.

    >>> print(significant(0.05, 3), significant(-1.2345e-7, 2), significant(1e-12, 4, zeros=False))
    0.0500 -1.2 \times 10^{-7} 10^{-12}
    """
    if isinstance(value, float) and not math.isfinite(value):
        return r"\text{NaN}" if math.isnan(value) else r"\infty" if value > 0 else r"-\infty"
    if value == 0:
        return "0"
    rounded = Context(prec=digits).divide(*map(Decimal, value.as_integer_ratio()))
    exponent = rounded.adjusted()
    plain = -3 <= exponent < max(digits, 5)
    places = max(digits - 1 - exponent, 0) if plain else digits - 1
    text = f"{rounded:.{places}f}" if plain else f"{rounded:.{places}e}".partition("e")[0]
    if not zeros and "." in text:
        text = text.rstrip("0").removesuffix(".")
    if plain:
        return _grouped(text)
    factor = text[:-1] if text in ("1", "-1") else rf"{text} \times "
    return f"{factor}10^{{{exponent}}}"


def fixed(value: Number, places: int) -> str:
    r"""So many decimal places.

    >>> print(fixed(-0.0001, 2), fixed(12345.678, 1))
    0.00 12{,}345.7
    """
    if isinstance(value, float) and not math.isfinite(value):
        return significant(value, 1)
    return _grouped(f"{Decimal(f'{round(Fraction(value) * 10**places)}e-{places}'):f}")


def natural(value: Number, digits: int = 4) -> str:
    r"""A short integer or fraction as it is, and anything else rounded.

    >>> print(natural(65536), natural(10**8), natural(Fraction(3, 4)), natural(2 / 3))
    65{,}536 10^{8} 3/4 0.6667
    """
    if abs(value) < 10**6 and value == int(value):
        return _grouped(str(int(value)))
    if isinstance(value, Fraction) and max(abs(value.numerator), value.denominator) < 10**4:
        return str(value)
    return significant(value, digits, zeros=False)


def _grouped(text: str) -> str:
    whole, point, fraction = text.partition(".")
    if len(whole.lstrip("-")) > 4:
        whole = re.sub(r"(?<=[0-9])(?=(?:[0-9]{3})+$)", "{,}", whole)
    return whole + point + fraction
