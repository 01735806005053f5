"""The `lemmalab` command, and the front that Snakemake loads."""
