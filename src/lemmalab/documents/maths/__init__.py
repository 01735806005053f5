"""TeX as authors write it, checked once for both formats."""
