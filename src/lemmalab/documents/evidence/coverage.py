"""How much of what is printed was checked."""

from collections.abc import Iterable
from dataclasses import dataclass

from lemmalab.documents.givens import subject_of
from lemmalab.documents.inputs import Verdicts
from lemmalab.documents.outline import Outline


@dataclass(frozen=True)
class Coverage:
    displays: int = 0  # all but the definitions, which assert nothing
    checked: int = 0  # those with a step that holds or is refuted, and that is not merely assumed
    steps: int = 0
    proved: int = 0

    @property
    def percent(self) -> int:
        """Rounded down, so that 100 means all."""
        return 100 * self.checked // max(self.displays, 1)

    @property
    def summary(self) -> str:
        """For the terminal."""
        displays = f"{self.checked} of {self.displays} display{'s' * (self.displays != 1)}"
        steps = f"{self.proved} of {self.steps} step{'s' * (self.steps != 1)}"
        return f"Formulas: {displays} checked, {steps} proved."


def coverage(sheets: Iterable[tuple[Iterable[Outline], Verdicts]]) -> Coverage:
    """Of some sheets, each with the verdicts on its formulas."""
    displays = checked = steps = proved = 0
    for outlines, verdicts in sheets:
        for outline in outlines:
            own = verdicts.get(subject_of(outline.label), {})
            for name, is_display in outline.formulas:
                printed = own.get(name)
                claims = printed.claims.values() if printed else ()
                steps += len(claims)
                proved += sum(c.verdict == "holds" and c.evidence == "proved" for c in claims)
                if is_display and not (printed and printed.mark == "defined"):
                    displays += 1
                    checked += any(claim.verdict != "inconclusive" for claim in claims)
    return Coverage(displays, checked, steps, proved)
