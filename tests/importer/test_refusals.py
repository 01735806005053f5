"""Sources that cannot be read, and files that are not to be touched."""

from pathlib import Path

import pytest
from latex_sheets import document, exercise, imported

from lemmalab.errors import InputError
from lemmalab.importer.sheet import Options, import_sheet

DOUBLING = "".join(rf"\def\m{a}{{\m{b}\m{b}}}" for a, b in zip("abcdefghijklmnopqrstuvwxy", "bcdefghijklmnopqrstuvwxyz", strict=True))  # fmt: skip


@pytest.mark.parametrize(
    ("body", "files", "message"),
    [
        (r"\input{a}", {"a.tex": "\n\\input{b}", "b.tex": "\n\n\\input{a}"}, "b.tex:3: .*a.tex is .input from inside itself"),
        ("\\def\\a{x\\a}\n\\a", {}, r"sheet.tex:5: \\a expands without end"),
        ("\\def\\a{x\\b}\\def\\b{\\a}\n$\\a$", {}, r"sheet.tex:5: \\[ab] expands without end"),
        (DOUBLING + "\\def\\mz{}\n\\ma", {}, r"sheet.tex:5: \\m. expands without end"),
        ("a\n{b\nc", {}, "sheet.tex:5: this { is never closed"),
        ("a\n\\textbf{b\n{c}", {}, "sheet.tex:5: this { is never closed"),
        ("a\n\nb}", {}, "sheet.tex:6: this } closes nothing"),
        ("a\n$\\frac{1}{2$\nb", {}, "sheet.tex:5: a { in this formula is never closed"),
        ("a\n\\[ x", {}, r"sheet.tex:5: this \\\[ is never closed"),
        ("\n\\begin{solution} a", {}, r"sheet.tex:5: \\begin{solution} is still open"),
        ("\n\\ifsol a", {}, r"sheet.tex:5: \\ifsol is never closed"),
        (r"\input{a}", {"a.tex": "\ncafé".encode("latin-1")}, "a.tex:2: is not UTF-8"),
        ("{" * 2000 + "}" * 2000, {}, "sheet.tex: .* nest too deeply"),
    ],
    ids=lambda value: str(value)[:20],
)  # fmt: skip
def test_a_source_that_cannot_be_read_is_refused_with_its_file_and_line(body, files, message):
    with pytest.raises(InputError, match=message):
        imported(document(body), files)


def test_a_byte_order_mark_and_windows_line_ends_change_nothing():
    source = document("\\section{Problem 1}\nWhy? % so\n\nSolution: So.\n\\[\nx\n\\]")
    assert imported("\ufeff" + source.replace("\n", "\r\n")).files == imported(source).files


def test_root_widens_what_is_read():
    files = {"../shared.tex": "Why so?"}
    assert "Why so?" in exercise(r"\input{../shared}", files=files, root=Path()).public
    assert "--root" in exercise(r"\input{../shared}", files=files).files["_import.txt"]


def test_a_link_leads_no_further_than_a_path(tmp_path):
    (tmp_path / "source").mkdir()
    (tmp_path / "private.tex").write_text("Hidden words.")
    (tmp_path / "source/link.tex").symlink_to(tmp_path / "private.tex")
    (source := tmp_path / "source/a.tex").write_text(document(r"Why? \input{link}"))
    import_sheet(source, "s", tmp_path, Options())
    assert not any("Hidden" in file.read_text() for file in (tmp_path / "report/s").iterdir())


def test_nothing_is_overwritten_and_a_refusal_leaves_nothing(tmp_path):
    (source := tmp_path / "a.tex").write_text(document("Why? {"))
    (tmp_path / "report/old").mkdir(parents=True)
    with pytest.raises(InputError, match="exists already"):
        import_sheet(source, "old", tmp_path, Options())
    with pytest.raises(InputError, match="never closed"):
        import_sheet(source, "new", tmp_path, Options())
    assert [path.name for path in (tmp_path / "report").rglob("*")] == ["old"]


def test_an_option_that_names_nothing_is_refused():
    with pytest.raises(InputError, match="no command, environment or switch 'secrte'"):
        exercise(r"Why? \secret{So.}", secrte="solution")
