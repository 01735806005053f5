"""Which code a function depends on, found without running it, and how that code is loaded."""
