"""The one register of a sheet's labels: its questions, and all that a write-up names."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from lemmalab.documents.faults import Fault
from lemmalab.documents.tree import Prose, walk
from lemmalab.errors import suggest

Target = tuple[str, str]  # a write-up's path, and a label in it or "" for the write-up itself


@dataclass(frozen=True)
class Mention:
    """A label, where it is set or referred to."""

    label: str
    line: int
    public: bool
    form: str = ""  # of a reference


def labels_in(blocks: Prose) -> tuple[Mention, ...]:
    return tuple(
        Mention(node.label, node.line, shown) for node, shown in walk(blocks) if node.label
    )


class Register:
    """A label belongs to its write-up. Others may use it where no second write-up has it."""

    def __init__(self, works: Collection[str]) -> None:
        self.works = works  # the keys of the bibliography
        self.questions: dict[str, str] = {}
        self.labels: dict[str, dict[str, Mention]] = {}  # then by path

    def add(self, path: str, question: str, labels: Iterable[Mention]) -> None:
        if question:
            self.questions[question] = path
        for mention in labels:
            self.labels.setdefault(mention.label, {})[path] = mention

    def find(self, path: str, reference: Mention) -> Target | None:
        """What a reference in this write-up means, or None if it cites a work."""
        label, line = reference.label, reference.line
        found = self.labels.get(label, {})
        if label in self.questions and (reference.form == "link" or not found):
            return self.questions[label], ""
        paths = [path] if path in found else list(found)
        visible = [one for one in paths if found[one].public or not reference.public]
        if len(visible) == 1:
            return visible[0], label
        if visible:
            places = " and ".join(f"{one}:{found[one].line}" for one in visible[:2])
            raise Fault(f"the label '{label}' is at both {places}; rename one", line)
        if paths:
            raise Fault(f"students would not see '{label}': it is in the solutions", line)
        if reference.form == "link":
            hint = suggest(label, [*self.questions, *self.labels])
            raise Fault(f"this sheet has no question, section or label '{label}'; {hint}", line)
        if reference.form == "tag":
            raise Fault(f"no equation is labelled '{label}'; {suggest(label, self.labels)}", line)
        if label not in self.works:
            message = f"'{label}' is no label of this sheet and no key of references.bib"
            hint = suggest(label, [*self.labels, *self.works])
            raise Fault(rf"{message}; {hint} (for an at sign write \@)", line)
        return None
