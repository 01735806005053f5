"""What an import tells its user: what it took for what, and what it could not convert."""

import re
from dataclasses import dataclass, field

from lemmalab.importer.blocks import Place


@dataclass
class Notes:
    taken: dict[tuple[str, str], list[Place]] = field(default_factory=dict)  # by kind, then sign
    withheld: list[tuple[str, Place, str]] = field(default_factory=list)
    unconverted: dict[tuple[Place, str, str], None] = field(default_factory=dict)
    left_out: list[tuple[Place, str, str]] = field(default_factory=list)
    written: list[str] = field(default_factory=list)

    def take(self, sign: str, kind: str, place: Place) -> None:
        """Signs that differ in their numbers alone are counted together."""
        sign = " ".join((sign if kind == "title" else re.sub(r"\d+", "N", sign)).split())
        self.taken.setdefault((kind, sign), []).append(place)

    def fail(self, place: Place, reason: str, text: str) -> None:
        self.unconverted[place, reason, text] = None

    def leave_out(self, place: Place, what: str, text: str) -> None:
        if re.search(r"[^\W_]", text):
            self.left_out.append((place, what, " ".join(text.split())))

    def report(self, most: int | None = None) -> str:
        """With the `most` entries of each list, and each on one line; or else in full."""

        def quoted(text: str) -> str:
            text = " ".join(text.split())
            return f"{text[:60]}…" if most and len(text) > 60 else text

        lists = {
            "Taken as": [
                f"{kind}: {sign} ({len(places)}, from {places[0]})"
                for (kind, sign), places in sorted(self.taken.items(), key=_order)
            ],
            "Withheld from students, until you delete its line 'withheld:'": [
                f"{file}: {place}: {reason}" for file, place, reason in self.withheld
            ],
            "Not converted": [f"{p}: {why}: {quoted(text)}" for p, why, text in self.unconverted],
            "Left out": [] if most else [f"{p}: {what}: {text}" for p, what, text in self.left_out],
        }
        lines = []
        for heading, entries in lists.items():
            shown = entries if heading.startswith("Withheld") else entries[:most]
            more = [f"and {len(entries) - len(shown)} more"] * (len(entries) > len(shown))
            lines += [f"{heading}:", *(f"  {entry}" for entry in shown + more)] * bool(entries)
        return "".join(f"{line}\n" for line in lines)


def _order(entry: tuple[tuple[str, str], list[Place]]) -> int:
    kinds = ("title", "section", "question", "part", "points", "hint", "solution")
    return kinds.index(entry[0][0]) if entry[0][0] in kinds else len(kinds)
