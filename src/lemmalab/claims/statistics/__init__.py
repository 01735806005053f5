"""Confidence limits, and the verdicts that they allow."""
