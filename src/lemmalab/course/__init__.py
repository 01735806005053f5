"""A course folder: its settings, its files, their fingerprints, and the plan of a build."""
