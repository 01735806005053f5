"""Where the files that ship with lemmalab are: in the wheel, or at the top of a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
BUNDLED = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]
TEMPLATES = BUNDLED / "report" / "templates"
WORKFLOW = BUNDLED / "workflow" / "Snakefile"
