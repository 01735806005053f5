"""The bundled course's LaTeX and PDF."""

import re
import shutil
import subprocess

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("name", ["exam", "homework"])]


@pytest.mark.parametrize("edition", ["report", "questions"])
def test_a_copy_compiles_cleanly(typesetting_faults, bundled, tmp_path, edition, name):
    copy = shutil.copytree(bundled / "results" / edition, tmp_path / "elsewhere")
    assert typesetting_faults(copy / f"{name}.tex") == []


def test_no_page_but_the_last_is_half_empty(tex_tools, bundled, name):
    command = ["pdftotext", "-bbox", bundled / f"results/report/{name}.pdf", "-"]
    pages = subprocess.run(command, capture_output=True, check=True).stdout.split(b"<page ")[1:]
    height, footer = 842, 800  # points
    for number, page in enumerate(pages[:-1], 1):
        lowest = max(y for y in map(float, re.findall(b'yMax="(.*?)"', page)) if y < footer)
        assert lowest > 0.6 * height, f"page {number}"
