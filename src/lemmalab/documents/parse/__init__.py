"""A write-up's text to its tree."""
