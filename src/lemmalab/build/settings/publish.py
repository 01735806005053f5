"""The list of the sheets that may be published, which `export --listed` follows."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from lemmalab.build.settings.written import PUBLISH, Setting
from lemmalab.errors import suggest

_FORM = "this is set as publish: {solutions: [SHEET, ...], questions: [SHEET, ...]}"


class Listed(NamedTuple):
    solutions: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()


def read_list(written: Iterable[Setting], sheets: Collection[str]) -> Listed:
    """Of two settings of one key, the later wins."""
    latest: dict[str, Setting] = {}
    for setting in (setting for setting in written if setting.key[0] == PUBLISH):
        if len(setting.key) == 2 and setting.key[1] in Listed._fields:
            latest[setting.key[1]] = setting
        elif len(setting.key) == 2:
            raise setting.error(f"unknown key: {suggest(setting.key[1], Listed._fields)}")
        elif len(setting.key) == 1 and setting.value in (None, {}, []):
            latest.clear()
        else:
            raise setting.error(_FORM)
    listed = Listed(**{edition: _sheets(setting, sheets) for edition, setting in latest.items()})
    if both := set(listed.solutions) & set(listed.questions):
        raise latest["questions"].error(f"'{min(both)}' is under solutions too: keep one of them")
    return listed


def _sheets(setting: Setting, sheets: Collection[str]) -> tuple[str, ...]:
    names = setting.value or []
    names = names.replace(",", " ").split() if isinstance(names, str) else names
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise setting.error("must be a list of sheets, such as [week1, week2]")
    known = {sheet.lower(): sheet for sheet in sheets} | {sheet: sheet for sheet in sheets}
    found = []
    for name in names:
        if not (sheet := known.get(name) or known.get(name.lower())):
            raise setting.error(f"there is no sheet '{name}': {suggest(name, sheets)}")
        found.append(sheet)
    return tuple(dict.fromkeys(found))
