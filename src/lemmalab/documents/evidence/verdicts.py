"""How a verdict is worded, the same in every format and on the overview."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from lemmalab.documents.digits import natural
from lemmalab.outcome import Outcome

# A refuted pitfall is a success, so the look follows the expectation as well as the verdict.
Tone = Literal["holds", "refuted", "unexpected"]


@dataclass(frozen=True)
class Tally:
    """How many claims have each tone."""

    holds: int = 0
    refuted: int = 0
    unexpected: int = 0

    @property
    def total(self) -> int:
        return self.holds + self.refuted + self.unexpected

    @property
    def phrases(self) -> list[tuple[Tone, str]]:
        phrases: list[tuple[Tone, int, str]] = [
            ("holds", self.holds, "holds" if self.holds == 1 else "hold"),
            ("refuted", self.refuted, "refuted as expected"),
            ("unexpected", self.unexpected, "not as expected"),
        ]
        return [(tone, f"{count} {words}") for tone, count, words in phrases if count]


def tone(outcome: Outcome) -> Tone:
    return outcome.expected if outcome.as_expected else "unexpected"


def tally(outcomes: Iterable[Outcome]) -> Tally:
    counts = Counter(map(tone, outcomes))
    return Tally(counts["holds"], counts["refuted"], counts["unexpected"])


def headline(outcome: Outcome) -> str:
    if outcome.as_expected:
        return "Holds" if outcome.verdict == "holds" else "Refuted, as expected"
    expected = "to hold" if outcome.expected == "holds" else "to fail"
    return f"Unexpected: {outcome.verdict}, but was {expected}"


def error_statement(outcomes: Iterable[Outcome], error_rate: float) -> str:
    """The chance that sampling gave any wrong verdict, as text with `$maths$`."""
    sampled = sum(outcome.evidence == "sampled" for outcome in outcomes)
    if not sampled:
        return ""
    each, total = (natural(min(rate, 1), 3) for rate in (error_rate, sampled * error_rate))
    if sampled == 1:
        return f"The one sampled verdict is wrong with probability at most ${each}$."
    return (
        f"Each of the {sampled} sampled verdicts is wrong with probability at most ${each}$, "
        f"so the chance that any is wrong is at most ${total}$."
    )
