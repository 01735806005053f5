"""One build: from settings and a plan, through Snakemake's jobs, to what is published."""
