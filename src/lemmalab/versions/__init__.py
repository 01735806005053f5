"""Manifests of published results, and the commands that compare, check and free them."""
