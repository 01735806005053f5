"""The parts of findings that several kinds of claim share."""

from lemmalab.outcome import Relation
from lemmalab.outcome.phrases import Phrase, phrase


def noun(relation: Relation) -> Phrase:
    """What the second side is called."""
    return phrase("a claimed value" if relation == "==" else "a bound")


def lead(key: str, where: Phrase | None, sides: Phrase) -> Phrase:
    """A sentence that names its case, unless there is nothing to name."""
    return phrase(key, place=where, sides=sides) if where else phrase("only", sides=sides)
