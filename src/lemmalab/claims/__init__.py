"""Claims, their verdicts, and the search for counterexamples."""
