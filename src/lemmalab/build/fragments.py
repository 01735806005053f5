"""The parts of a sheet's page, kept so that an edit renders only what it changed."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from lemmalab.build.fingerprint.memo import Memo
from lemmalab.documents.inputs import Remember, Sheet
from lemmalab.results.digests import content_digest, digest, stamp
from lemmalab.results.layout import CACHE


@dataclass
class Fragments:
    """Those of one edition of one sheet, in one format."""

    engine: str  # a digest of lemmalab and its libraries
    programs: tuple[str, ...]  # that convert its pictures
    memo: Memo = field(default_factory=Memo, init=False, compare=False)

    @contextmanager
    def of(self, sheet: Sheet, kind: str) -> Iterator[Remember]:
        """All is forgotten if what every part depends on is new, or a file is saved meanwhile."""
        shared = [
            *map(str, filter(lambda folder: folder.exists(), sheet.templates)),
            *self.programs,
        ]
        paths = [*map(str, (*sheet.templates, *sheet.images.values())), *self.programs]
        before = [*map(stamp, paths)]
        macros = [source.text for source in sheet.macros]
        version = digest(self.engine, sheet.language, macros, [*map(content_digest, shared)])
        if version == self.memo.version:
            self.memo.begin_again()
        else:
            self.memo = Memo(CACHE / "pages" / sheet.name / f"{sheet.edition}.{kind}", version)
        try:
            yield self.memo.get
        finally:
            if [*map(stamp, paths)] != before:
                self.memo = Memo()
