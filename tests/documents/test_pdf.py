"""pdflatex: its bytes, its confinement, its errors, and layouts that strain it."""

import re
import shutil
import subprocess

import pytest

from lemmalab.documents.latex import pdf as pdf_module
from lemmalab.errors import InputError
from lemmalab.locations import TEMPLATES
from lemmalab.outcome import Case


def test_the_cache_saves_a_pass_and_changes_no_byte(sheet, question, pdf, tmp_path, monkeypatch):
    passes = []
    compile_once = pdf_module._compile
    monkeypatch.setattr(
        pdf_module, "_compile", lambda *a, **k: passes.append(a) or compile_once(*a, **k)
    )
    second = question(r"See [](#1).", label="2")
    pdf(sheet(question("Old words."), second))
    passes.clear()
    edited = sheet(question("New words."), second)
    seeded = pdf(edited).read_bytes()
    assert len(passes) == 1

    monkeypatch.setenv("TZ", "Asia/Tokyo")
    assert pdf(edited, cache="clean").read_bytes() == seeded
    (tmp_path / "cache/week.aux").write_text(r"\damaged{")
    assert pdf(edited).read_bytes() == seeded


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ("Fine.\n\nStill fine,\nbut not 🧪.", r"2.md:9: .*no font for 🧪"),
        pytest.param("Доказать\n\n🧪", r"2.md:8: .*no font for 🧪", marks=pytest.mark.slow),
        ("Fine.\n\n$\\text{🧪}$", r"2.md:8: .*no font for 🧪"),
    ],
)
def test_a_tex_error_names_its_write_up(sheet, question, pdf, asked, message):
    with pytest.raises(InputError, match=f"^report/week/{message}"):
        pdf(sheet(question(), question(asked, label="2")))


def test_a_damaged_image_names_its_write_up(sheet, question, pdf, tmp_path):
    (tmp_path / "bad.png").write_text("not an image")
    made = sheet(question("![a](a.png)"), images={"report/week/a.png": tmp_path / "bad.png"})
    with pytest.raises(InputError, match=r"^report/week/1.md:6: "):
        pdf(made)


def test_tex_runs_no_command_and_reads_no_outside_file(sheet, question, pdf, tmp_path):
    made = sheet(question(), templates=[tmp_path, TEMPLATES], edition="questions")
    (tmp_path / "custom.tex").write_text(r"\ifnum\pdfshellescape>0 \errmessage{shell}\fi")
    assert pdf(made).is_file()
    (tmp_path / "outside.tex").write_text("% harmless")
    (tmp_path / "custom.tex").write_text(rf"\input{{{tmp_path}/outside.tex}}")
    with pytest.raises(InputError, match="not found"):
        pdf(made)


@pytest.mark.parametrize("edition", ["solutions", "questions"])
def test_nothing_overflows_or_is_lost(
    sheet, question, outcome, tex, drawn, tmp_path, typesetting_faults, pdf_text, edition
):
    terms = " + ".join(f"x_{{{n}}}" for n in range(60))
    strains = "\n\n".join(
        [
            f"$${terms}$$",
            r"$$\begin{pmatrix}" + r" 1 \\" * 80 + r" 1 \end{pmatrix}$$",
            rf"\begin{{align}} y &= {terms} \\ &= 0 \end{{align}}",
            rf"- \begin{{gather*}} {terms} \end{{gather*}}",
            f"Inline ${terms}$, `{'a_b' * 60}` and {'w' * 150}.",
            f"<https://example.org/{'long-path/' * 20}?a=1&b=%20#c>",
            f"```\n{'code ' * 50}\n```",
            "|" + " wide heading |" * 12 + "\n|" + "-|" * 12 + "\n|" + " $$x$$ |" * 12,
            "| a | b |\n|-|-|\n" + f"| x | {'words ' * 40} |\n" * 3,
            "| tall |\n|-|\n" + "".join(f"| row{n} |\n" for n in range(90)),
            "A<sub>$$x$$</sub> [link\\newpage](https://example.org)",
            "# Heading\n\n---\n\n> 3. - - deep\n\n![a](a.png)",
            *(f"Paragraph{n} {'of words ' * 30}" for n in range(25)),
        ]
    )
    keys = [dict.fromkeys("abcde", n * 1.2345e-07) | {"law": "x" * 90} for n in (1, 2, 3)]
    cases = [Case(key, 1.5e-9, 2.5e-9, "out of reach", 1.25e-9, 1.75e-9) for key in keys]
    outcomes = [outcome(f"c{n}", tightest=cases, finding=f"Finding{n}.") for n in range(12)]
    checks = "".join(f"::: check demo.c{n}\n:::\n" for n in range(1, 10))
    rest = f"::: solution\n{strains}\n::: check demo.c0\n{'Remark. ' * 900}\n:::\n:::\n"
    rest += f"::: pitfall\nShort.\n{checks}:::"
    title = "A very long title " * 12
    tex(sheet(question(strains, rest, title=title), outcomes=outcomes, edition=edition))
    (tmp_path / "latex/figures/week").mkdir(parents=True)
    shutil.copy(drawn.with_suffix(".pdf"), tmp_path / "latex/figures/week")

    assert typesetting_faults(tmp_path / "latex/week.tex") == []
    words = pdf_text(tmp_path / "latex/week.pdf").split()
    copies = 2 if edition == "solutions" else 1
    assert {words.count(f"Paragraph{n}") for n in range(25)} == {copies}
    assert {words.count(f"row{n}") for n in range(90)} == {copies}
    assert {words.count(f"Finding{n}.") for n in range(12)} == {copies - 1}


def test_a_long_solution_starts_under_its_statement(sheet, question, outcome, pdf):
    # The space around a listing can shrink, which tempts TeX to cut off more than fits.
    listings = "\n".join(f"Step {number}.\n\n```\nx = {number}\n```\n" for number in range(40))
    solution = f"::: solution\n{listings}\n::: check demo.a\n:::\n:::"
    made = sheet(question(rest=solution), outcomes=[outcome("a")])
    command = ["pdftotext", "-l", "1", pdf(made), "-"]
    assert b"Step 0." in subprocess.run(command, capture_output=True, check=True).stdout


def _sizes(file):
    """Each word of a PDF with its height and its left edge, in points."""
    boxes = subprocess.run(["pdftotext", "-bbox", file, "-"], capture_output=True, text=True).stdout
    found = re.findall(r'xMin="(.*?)" yMin="(.*?)" xMax=".*?" yMax="(.*?)">(.*?)<', boxes)
    return {word: (float(low) - float(high), float(left)) for left, high, low, word in found}


def test_wide_tables_and_code_wrap_at_a_size_that_can_be_read(sheet, question, pdf):
    wordy = "|" + " Head |" * 5 + "\n|" + "-|" * 5 + "\n|" + " a cell of many plain words |" * 5
    cells = "".join(f" {n}.2345 |" for n in range(18))
    numbers = f"|{' h |' * 18}\n|{'-|' * 18}\n|{cells}"
    code = "```\n    first = " + "item + " * 7 + "123456.789\n```"
    sizes = _sizes(pdf(sheet(question(rest=f"::: solution\n{wordy}\n\n{numbers}\n\n{code}\n:::"))))
    assert min(sizes[word][0] for word in ("plain", "1.2345", "17.2345")) > 0.7 * sizes["Why?"][0]
    assert sizes["123456.789"][1] > sizes["first"][1]


@pytest.mark.slow
def test_a_very_long_solution_runs_over_pages(sheet, question, pdf):
    rows = r" \\ ".join(rf"x &= \text{{row{n}}}" for n in range(120))
    steps = "\n\n".join(f"Step{n} {'of many words ' * 12}" for n in range(1000))
    solution = f"::: solution\n$$\\begin{{aligned}}{rows}\\end{{aligned}}$$\n\n{steps}\n:::"
    sizes = _sizes(pdf(sheet(question(rest=solution))))
    heights = [sizes[f"row{n}"][0] for n in range(120)] + [
        sizes[f"Step{n}"][0] for n in range(1000)
    ]
    assert min(heights) > 0.9 * sizes["Why?"][0]


@pytest.mark.parametrize(
    ("display", "term"),
    [
        (r"$$ROW \tag{T}$$", "= TERM"),
        (r"\begin{align} x & ROW \tag{T} \end{align}", "= TERM"),
        (r"$$ROW \tag{T}$$", r"\begin{bmatrix} TERM \\ 0 \end{bmatrix}"),
        (r"$$ROW \tag{T}$$", r"\overbrace{\left[ TERM \right]}^A"),
    ],
)
def test_a_wide_display_is_broken_rather_than_shrunk(sheet, question, pdf, display, term):
    row = " ".join(term.replace("TERM", rf"\text{{ term{n} of a chain }}") for n in range(12))
    sizes = _sizes(
        pdf(sheet(question(rest=f"::: solution\nSo {display.replace('ROW', row)}\n:::")))
    )
    assert {round(sizes[f"term{n}"][0]) for n in range(12)} == {round(sizes["So"][0])}
    assert "(T)" in sizes


def test_headings_show_their_level(sheet, question, page, pdf):
    made = sheet(question("One\n===\n\n## Two\n\n### Three"))
    assert re.findall(r'"heading level(.)"', page(made)) == ["1", "2", "3"]
    sizes = _sizes(pdf(made))
    assert sizes["One"][0] > sizes["Two"][0] > sizes["Three"][0]


def test_an_accent_may_stand_over_others(sheet, question, pdf):
    asked = r"$\hat{\boldsymbol{\bar C}} + \dot{\bar a \bar b} + \hat{\smash{\hat C}}$"
    assert pdf(sheet(question(asked))).read_bytes().startswith(b"%PDF")
