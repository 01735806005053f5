"""Which blocks are questions, parts and solutions, and where that is in doubt."""
