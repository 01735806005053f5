"""What an experiment script is, and how its functions are called."""
