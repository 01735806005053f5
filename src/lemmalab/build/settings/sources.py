"""Where settings come from, and which keys are left to the rules of a course's own."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from pathlib import Path

from lemmalab.build.settings.model import KEYS
from lemmalab.build.settings.written import Setting, from_assignment, from_file
from lemmalab.locations import BUNDLED, WORKFLOW
from lemmalab.results.layout import CONFIG, SNAKEFILE


def has_own_rules(snakefile: Path = SNAKEFILE) -> bool:
    """Does it say anything that lemmalab's Snakefiles do not?"""
    ours = (path.read_bytes().split() for path in (BUNDLED / SNAKEFILE, WORKFLOW))
    return snakefile.read_bytes().split() not in ours


def in_force(
    assignments: Sequence[str] = (),
    snakefile: Path = SNAKEFILE,
    in_snakefile: Iterable[Setting] = (),
    on_command_line: Iterable[Setting] = (),
) -> list[Setting]:
    """In rising order of priority. The last two are what Snakemake has read."""
    text = snakefile.read_bytes().lower() if has_own_rules(snakefile) else None

    def is_ours(setting: Setting) -> bool:
        """A slip in one of our keys is too, unless the Snakefile spells it so."""
        name = setting.key[0]
        if text is None or name in KEYS:
            return True
        return bool(get_close_matches(name, KEYS, cutoff=0.8)) and name.encode() not in text

    return [
        *filter(is_ours, (*(from_file(CONFIG) if CONFIG.exists() else ()), *in_snakefile)),
        *(setting for assignment in assignments for setting in from_assignment(assignment)),
        *filter(is_ours, on_command_line),
    ]
