# The course's settings. README.md beside this file explains each.
seed: 0
scale: 1
batches_per_job: 100
error_rate: 1e-6
formats: [html, tex, pdf]
language: en

# Parameters of experiments, as SHEET: {EXPERIMENT: {NAME: VALUE}}.
params: {}

# The sheets that `lemmalab export DIR --listed` and the GitHub workflow publish.
publish:
  solutions: []
  questions: [] # these go without their solutions
