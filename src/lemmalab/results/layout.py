"""Where things are, from the course folder. Every command runs with that as its working folder."""

from pathlib import Path

SNAKEFILE = Path("Snakefile")
CONFIG = Path("config/config.yaml")
SCRIPTS = Path("scripts")
WRITEUPS = Path("report")
TEMPLATES = WRITEUPS / "templates"
STYLE = "figure.mplstyle"  # among the templates

RESULTS = Path("results")
ARTIFACTS = RESULTS / "artifacts"
BUILDS = RESULTS / "builds"
REPORT = RESULTS / "report"
QUESTIONS = RESULTS / "questions"
INDEX = "index.html"  # of each edition
CLAIMS = RESULTS / "claims.csv"
MANIFEST = RESULTS / "manifest.json"
VERSIONS = RESULTS / "versions"
HISTORY = RESULTS / "history.csv"
UNFINISHED = RESULTS / "unfinished"
DAMAGED = RESULTS / "damaged"
LOGS = RESULTS / "logs"
SNAKEMAKE_LOG = LOGS / "lemmalab-snakemake.log"
PUBLISHED = RESULTS / ".published"  # the checksums of the files at the fixed paths
STAGING = RESULTS / ".staging"
LOCK = RESULTS / ".lock"
WAITING = RESULTS / ".waiting"  # there while a command waits for the lock

CACHE = Path(".snakemake/lemmalab")  # saves time only: safe to delete between runs
RECEIPTS = CACHE / "jobs"
EXCERPTS = CACHE / "excerpts"  # the rows that write-ups want of large tables
INPUTS = CACHE / "inputs.txt"  # the files that the last build depended on
SNAKEFILE_SETTINGS = CACHE / "settings.pickle"  # those that it made, for a preview

# Inside an artifact.
PARAMS = "params.json"
OBSERVED = "observed.json"
