"""The code, files and libraries behind a task, found without running it."""
