"""CommonMark with our additions, as markdown-it's tokens."""

import re
from types import SimpleNamespace
from typing import Any

from markdown_it import MarkdownIt, helpers

from lemmalab.documents.parse.block_rules import add_block_rules
from lemmalab.documents.parse.inline_rules import add_inline_rules

MAX_LEVEL = 30  # of tokens inside each other, emphasis included

_SPACED_NAME = re.compile(r"[^\s()<>\"'][^\n()<>\"']* [^\n()<>\"']*\.[A-Za-z]\w{1,4}(?=\)| [\"'])")


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """A bad address is refused later, with its line. Here it would be shown raw."""
        return True


def _destination(text: str, start: int, end: int) -> Any:
    """As CommonMark has it, or a file's name with spaces in it."""
    if found := _SPACED_NAME.match(text, start, end):
        return SimpleNamespace(ok=True, pos=found.end(), str=found[0])
    return helpers.parseLinkDestination(text, start, end)


MARKDOWN = _Markdown("commonmark", {"html": False, "maxNesting": 2 * MAX_LEVEL})
MARKDOWN.enable(["table", "strikethrough"])
MARKDOWN.helpers = SimpleNamespace(**vars(helpers) | {"parseLinkDestination": _destination})  # type: ignore[assignment]
add_block_rules(MARKDOWN)
add_inline_rules(MARKDOWN)
