"""A page as a frame and its questions, so that a browser is sent only those that it lacks."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from html import escape

from lemmalab.documents.entry import Entry
from lemmalab.results.digests import bytes_digest, digest

_STUB = re.compile(r'<section data-part="(\w+)" id="[^"]*"></section>')
_END = "</section>\n"
_FIXED = re.compile(r"<(style|script)\b[^<]*+(?:<(?!/\1>)[^<]*+)*+</\1>")
_EMPTY = (
    '<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><title>Preview</title>'
    '<meta name="viewport" content="width=device-width, initial-scale=1">'
    '<link rel="icon" href="data:,"></head><body><p><a href="/">Overview</a></p></body></html>'
)
_CLIENT = (
    '<link rel="stylesheet" href="/-/preview.css">'
    '<script type="module" src="/-/preview.js" id="preview-script" data-page="{}" data-fixed="{}">'
    "</script>"
)


@dataclass
class Page:
    frame: str = _EMPTY
    parts: dict[str, str] = field(default_factory=dict)

    def place(self, version: str, entry: Entry, html: str) -> str:
        """What stands in the frame for an entry. `version` is that of the templates."""
        start = html[: html.find(">")]
        is_section = start.startswith("<section ") and f' id="{entry.anchor}"' in start
        if not (is_section and html.find(_END) == len(html) - len(_END)):
            return html  # the top of the sheet, or what a course's own template made
        key = digest(version, entry.identity)
        self.parts[key] = html
        return f'<section data-part="{key}" id="{escape(entry.anchor)}"></section>\n'

    @cached_property
    def identity(self) -> str:
        return bytes_digest(self.frame.encode())[:16]

    @cached_property
    def fixed(self) -> str:
        """A digest of its styles and scripts, which only a reload can change."""
        return bytes_digest("".join(m[0] for m in _FIXED.finditer(self.frame)).encode())[:16]

    def whole(self) -> str:
        """With the preview's own script and styles."""
        client = _CLIENT.format(escape(self.identity), escape(self.fixed))
        before, head, after = self.frame.partition("</head>")
        return _STUB.sub(lambda stub: self._part(stub[1]), before + client + head + after)

    def patch(self, known: Collection[str]) -> dict[str, object]:
        """For a browser that has these parts."""
        return {
            "identity": self.identity,
            "fixed": self.fixed,
            "frame": _FIXED.sub(lambda found: found[0] * (found[1] == "script"), self.frame),
            "parts": {key: self._part(key) for key in self.parts if key not in known},
        }

    def _part(self, key: str) -> str:
        return f'<section data-part="{key}"{self.parts[key][len("<section") : -1]}'
