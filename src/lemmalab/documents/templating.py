"""Jinja2 environments, in which a course's template replaces the bundled one of its name."""

import base64
import marshal
import traceback
from collections.abc import MutableMapping, Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template, TemplateError
from markupsafe import Markup

from lemmalab.documents.inputs import Remember, afresh
from lemmalab.errors import InputError
from lemmalab.results.digests import digest

_MEDIA = {".svg": "image/svg+xml", ".png": "image/png", ".woff2": "font/woff2"}


class _Loader(FileSystemLoader):
    """Compiling the templates takes longer than filling them, so their code is remembered."""

    def __init__(self, folders: Sequence[Path], remember: Remember) -> None:
        super().__init__(folders, encoding="utf-8-sig")
        self._remember = remember

    def load(
        self, environment: Environment, name: str, globals: MutableMapping[str, Any] | None = None
    ) -> Template:
        source, file, _ = self.get_source(environment, name)
        code = self._remember(
            f"template {digest(file, source)}",
            lambda: marshal.dumps(environment.compile(source, name, file)),
        )
        return Template.from_code(environment, marshal.loads(code), globals or {})


def html_environment(folders: Sequence[Path], remember: Remember = afresh) -> Environment:
    environment = _environment(_Loader(folders, remember), autoescape=True)

    def find(name: str) -> Path:
        found = (folder / name for folder in folders if (folder / name).is_file())
        if path := next(found, None):
            return path
        raise TemplateError(f"there is no template '{name}'")

    # Styles and scripts are not templates: "{#" and "{{" are common in them.
    environment.globals["verbatim"] = lambda name: Markup(find(name).read_text("utf-8-sig"))
    environment.globals["embedded"] = lambda name: data_address(
        find(name).read_bytes(), Path(name).suffix
    )
    return environment


def latex_environment(folders: Sequence[Path], remember: Remember) -> Environment:
    """With ((* statements *)), ((( values ))) and ((= comments =)), since TeX needs the braces."""
    return _environment(
        _Loader(folders, remember),
        block_start_string="((*",
        block_end_string="*))",
        variable_start_string="(((",
        variable_end_string=")))",
        comment_start_string="((=",
        comment_end_string="=))",
    )


def render(environment: Environment, name: str, /, **values: Any) -> str:
    """A filled template. A fault in a template is reported with its file and line."""
    try:
        return environment.get_template(name).render(values)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        inside = [frame for frame in frames if not frame.filename.endswith(".py")]
        if not (isinstance(error, TemplateError) or frames[-1] in inside):
            raise
        file, line = (inside[-1].filename, inside[-1].lineno) if inside else (name, None)
        reason = getattr(error, "message", None) or str(error)
        raise InputError(reason, f"report/templates/{Path(file).name}", line) from None


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


def data_address(content: bytes, suffix: str) -> Markup:
    """A file as a data: address, so that a page needs nothing beside it."""
    media = _MEDIA.get(suffix.lower(), "image/jpeg")
    return Markup(f"data:{media};base64,{base64.b64encode(content).decode()}")


def _environment(loader: _Loader, **options: Any) -> Environment:
    return Environment(
        loader=loader,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        **options,
    )
