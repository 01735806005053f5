"""The kinds of claim that a script can make."""
