"""A course's settings, from wherever they are written."""
