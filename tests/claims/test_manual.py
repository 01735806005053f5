import doctest
from pathlib import Path


def test_the_examples_on_the_page_about_verdicts():
    page = Path(__file__).parents[2] / "docs" / "verdicts.md"
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert attempted and not failed
