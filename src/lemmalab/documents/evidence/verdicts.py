"""How a verdict is worded, the same in every format and on the overview."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from lemmalab.documents.words import Words
from lemmalab.outcome import Outcome
from lemmalab.outcome.phrases import phrase
from lemmalab.outcome.printed import StepClaim

# A refuted pitfall is a success, so the look follows the expectation as well as the verdict.
Tone = Literal["proved", "searched", "holds", "refuted", "unexpected", "pending"]


@dataclass(frozen=True)
class Tally:
    """How many claims have each tone."""

    holds: int = 0
    refuted: int = 0
    unexpected: int = 0
    proved: int = 0  # these two are steps of formulas, and hold too
    searched: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(**{tone: count + vars(other)[tone] for tone, count in vars(self).items()})

    @property
    def all_holding(self) -> int:
        return self.proved + self.searched + self.holds

    @property
    def total(self) -> int:
        return self.all_holding + self.refuted + self.unexpected

    def phrases(self, words: Callable[[str, int], str]) -> list[tuple[Tone, str]]:
        counts: list[tuple[Tone, str, int]] = [
            ("proved", "steps_proved", self.proved),
            ("searched", "steps_searched", self.searched),
            ("holds", "claims_hold", self.holds),
            ("refuted", "claims_refuted", self.refuted),
            ("unexpected", "claims_unexpected", self.unexpected),
        ]
        return [(tone, words(key, count)) for tone, key, count in counts if count]


def tone(outcome: Outcome | StepClaim) -> Tone:
    if isinstance(outcome, StepClaim) and outcome.verdict == outcome.expected == "holds":
        return outcome.step.evidence
    return outcome.expected if outcome.as_expected else "unexpected"


def tally(outcomes: Iterable[Outcome | StepClaim]) -> Tally:
    return Tally(**Counter[str](map(tone, outcomes)))


def headline(outcome: Outcome, words: Words) -> str:
    """The verdict, and on how much it rests."""
    if outcome.verdict == "inconclusive":
        key = f"inconclusive, was to {'hold' if outcome.expected == 'holds' else 'fail'}"
    elif not outcome.as_expected:
        key = f"{outcome.verdict} unexpectedly"
    elif outcome.searched or outcome.evidence == "symbolic" or outcome.cases == 1:
        key = "holds in a search" if outcome.searched else "holds"
        key = key if outcome.verdict == "holds" else "refuted as expected"
    else:
        key = f"{outcome.verdict} on"
    decided = outcome.counts.get(outcome.verdict, 0)
    return words.say([phrase(key, decided=decided, cases=outcome.cases, points=outcome.searched)])


def error_statement(
    outcomes: Iterable[Outcome | StepClaim], error_rate: float, words: Words
) -> str:
    """The chance that sampling gave any wrong verdict, as text with `$maths$`."""
    kinds = Counter(outcome.evidence for outcome in outcomes)
    sentences = []
    if sampled := kinds["sampled"]:
        key = "one sampled" if sampled == 1 else "many sampled"
        total = min(sampled * error_rate, 1)
        sentences.append(phrase(key, count=sampled, each=error_rate, total=total))
    if kinds["approximate"]:
        sentences.append(phrase("approximate verdicts", count=kinds["approximate"]))
    return words.say(sentences)
