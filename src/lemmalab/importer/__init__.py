"""A LaTeX sheet to write-ups: `tex` reads it, `structure` finds its questions, `write` saves it."""
