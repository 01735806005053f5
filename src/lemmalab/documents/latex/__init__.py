"""LaTeX, and the PDF made from it."""
