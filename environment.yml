# The workflow's one environment. Snakemake is not on conda-forge, so pip installs the lock file.
name: lemmalab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - --requirement requirements.lock
      - --editable .
