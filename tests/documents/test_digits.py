from decimal import Context, Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from lemmalab.documents.digits import significant


@settings(derandomize=True)
@given(st.floats(allow_nan=False, allow_infinity=False).filter(bool), st.integers(1, 17))
def test_significant_digits_are_rounded_correctly(value, digits):
    tex = significant(value, digits)
    read = Decimal(tex.replace("{,}", "").replace(r" \times 10^{", "e").rstrip("}"))
    assert read == Context(prec=digits).plus(Decimal(value))
    assert len(read.as_tuple().digits) >= digits
