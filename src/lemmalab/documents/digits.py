"""Numbers as TeX, with sensible digits and real exponents."""

import math
from decimal import Decimal
from fractions import Fraction

from lemmalab.outcome.notation import Number, tex
from lemmalab.outcome.notation import as_number as as_number


def significant(value: Number, digits: int) -> str:
    r"""So many significant digits, with the zeros that end them.

    >>> print(significant(0.05, 3), significant(-1e-7, 2), significant(123456, 2))
    0.0500 -1.0 \times 10^{-7} 1.2 \times 10^{5}
    """
    if value == 0 or not math.isfinite(value):
        return tex(value)
    mantissa, _, exponent = f"{float(value):.{digits - 1}e}".partition("e")
    if -4 < int(exponent) < max(digits, 5):
        return fixed(Fraction(f"{mantissa}e{exponent}"), max(digits - 1 - int(exponent), 0))
    return rf"{mantissa} \times 10^{{{int(exponent)}}}"


def fixed(value: Number, places: int) -> str:
    """So many decimal places.

    >>> print(fixed(-0.0001, 2), fixed(12345.678, 1))
    0.00 12{,}345.7
    """
    if not math.isfinite(value):
        return tex(value)
    rounded = Decimal(f"{round(Fraction(value) * 10**places)}e-{places}")
    return f"{rounded:,f}".replace(",", "{,}" if abs(rounded) >= 10_000 else "")


def natural(value: Number, digits: int = 4) -> str:
    """A short integer or fraction as it is, and anything else rounded.

    >>> print(natural(65536.0), natural(10**8), natural(Fraction(3, 4)), natural(2 / 3))
    65{,}536 10^{8} 3/4 0.6667
    >>> print(natural(98591.3))
    98{,}590
    """
    if -(10**6) < value < 10**6 and value == int(value):
        return tex(int(value))
    is_round = isinstance(value, int) and abs(value) < 10**20 and value % 10**6 == 0
    rounded = tex(float(value) if is_round else value, digits)
    return tex(int(rounded), digits) if rounded.removeprefix("-").isdigit() else rounded
