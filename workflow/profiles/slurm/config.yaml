# For `lemmalab run --slurm` and `snakemake --profile workflow/profiles/slurm`: see docs/cluster.md.
executor: slurm
jobs: 100 # in the queue at once
local-cores: 2 # for the light rules, which stay on the login node
retries: 2 # of a job that is cancelled or runs out, each time with more memory and time
keep-going: true
latency-wait: 30 # seconds for a shared file system to show a job's output

# Name your partition and account here, if the cluster's defaults will not do.
# default-resources:
#   slurm_partition: cpu
#   slurm_account: my_group

# Short jobs share one submission, and run in it one after another.
group-components:
  short: 20
resources:
  in_turn: 1
set-resource-scopes:
  in_turn: local

# With sacct, the plugin waits for ever for a job that was cancelled.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 2
