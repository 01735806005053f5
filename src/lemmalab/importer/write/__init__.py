"""Questions to the files of a sheet."""
