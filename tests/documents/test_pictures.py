"""Images of every kind in both formats, and TikZ."""

import base64
import re
import shutil
import subprocess

import pytest

from lemmalab.documents.inputs import Source
from lemmalab.documents.latex.pdf import write_drawing
from lemmalab.documents.parse.outlining import read_outline
from lemmalab.errors import InputError

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="80" height="20">'
SVG += '<text y="15">Vector</text></svg>'


def _need(*programs):
    if not all(map(shutil.which, programs)):
        pytest.skip(f"needs {programs}")


def test_svg_and_pdf_images_show_in_both_formats(
    sheet, question, page, pdf, pdf_text, drawn, tmp_path
):
    _need("rsvg-convert", "pdftocairo")
    (tmp_path / "a.svg").write_text(SVG)
    images = {
        "report/week/a.svg": tmp_path / "a.svg",
        "report/week/b.pdf": drawn.with_suffix(".pdf"),
    }
    made = sheet(question("![a](a.svg) ![b](b.pdf)"), images=images, edition="questions")
    shown = re.findall(r'src="data:image/svg\+xml;base64,(.*?)"', page(made))
    assert [b"<svg" in base64.b64decode(image) for image in shown] == [True, True]
    first = pdf(made).read_bytes()
    assert re.search("Vector.*0.2|0.2.*Vector", pdf_text(pdf(made)))
    assert pdf(made, cache="other").read_bytes() == first


def test_a_missing_converter_is_named(sheet, question, tex, tmp_path, monkeypatch):
    (tmp_path / "a.svg").write_text(SVG)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match=r"1.md:6: .*rsvg-convert: install librsvg2-bin"):
        tex(sheet(question("![a](a.svg)"), images={"report/week/a.svg": tmp_path / "a.svg"}))


@pytest.mark.parametrize(
    "written",
    [
        "![a](my plot.png){width=2in}",
        '![a](my%20plot.png){width="192px" fig-align="center"}',
        '<img src="my plot.png" alt="a" width="192">',
        '<img src="my plot.png" alt="a" width=192/>',
        "```{image} my plot.png\n:alt: a\n:width: 144pt\n```",
    ],
)
def test_an_image_has_the_width_that_it_asks_for(sheet, question, page, pdf, written):
    made = sheet(question(written), edition="questions")
    assert list(made.images) == ["report/week/my plot.png"]
    assert 'alt="a" style="width: 144pt"' in page(made)
    listed = subprocess.run(["pdfimages", "-list", pdf(made)], capture_output=True, text=True)
    columns = listed.stdout.split("\n")[2].split()
    assert int(columns[3]) / int(columns[12]) == pytest.approx(2, rel=0.02)  # pixels over dpi


def _draw(question, asked, folder):
    macros = [Source("macros.tex", r"\newcommand{\mine}[1][m]{#1ine}")]
    (drawing,) = read_outline(Source("report/week/1.md", question(asked)), macros).drawings
    write_drawing(drawing.source, "report/week/1.md", drawing.line, folder)
    return folder / "drawing.pdf"


@pytest.mark.slow
def test_a_drawing_has_the_course_s_macros_and_no_comment(question, pdf_text, tmp_path):
    asked = "\\begin{tikzpicture}\n\n% SECRET\n\\node {\\mine{} $\\Z$};\n\\end{tikzpicture}"
    file = _draw(question, asked, tmp_path)
    assert pdf_text(file) == "mine Z"
    size = subprocess.run(["pdfinfo", file], capture_output=True, text=True).stdout
    assert float(re.search(r"Page size: +([0-9.]+)", size)[1]) < 60


@pytest.mark.slow
def test_a_fault_in_a_drawing_has_its_line(tex_tools, question, tmp_path):
    with pytest.raises(InputError, match=r"^report/week/1.md:8: .*\\nope is not known"):
        _draw(question, "```tikz\n\\node {a};\n\\nope\n```", tmp_path)


def test_a_caption_goes_with_a_table_or_with_the_images_above_it(sheet, question, words):
    images, table = "![](a.png) ![](b.png)", "| a |\n|---|\n| 1 |"
    text = words(sheet(question(f"{images}\n\nFigure: Two. {{#f}}\n\n{table}\n\nSee \\ref{{f}}")))
    assert "Figure 1. Two." in text and "See 1" in text and "Table" not in text
    assert "Table 1. One." in words(sheet(question(f"{images}\n\n: One.\n\n{table}")))
    assert "Figure: none" in words(sheet(question("Figure: none")))
