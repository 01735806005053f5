usage:
  # The one environment is environment.yml, which Snakemake itself runs in.
  software-stack-deployment:
    conda: false
    apptainer: false
    apptainer+conda: false
  report: true
