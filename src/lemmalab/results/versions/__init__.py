"""The versions of a course's results: list, compare, verify and prune them."""
