"""One run of the workflow: what the Snakefile asks of lemmalab."""
