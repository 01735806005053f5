"""The tasks that a course implies."""
