"""The comments by which an error of TeX's is traced to its write-up."""

import re

PLACE = re.compile(r"(?<!\\)%: (.+):([0-9]+)$")


def place(path: str, line: int) -> str:
    return f"%: {' '.join(path.splitlines())}:{line}\n" if path else ""
