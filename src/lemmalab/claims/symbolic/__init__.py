"""Evaluating SymPy expressions at points, without trusting their closed forms."""
