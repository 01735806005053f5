"""Reusable mathematics for experiment scripts. Imports nothing else of lemmalab."""
