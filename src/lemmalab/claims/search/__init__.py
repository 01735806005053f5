"""The search for counterexamples to an inequality."""
