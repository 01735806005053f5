"""A sheet's language: its words, its hyphenation, and the fonts of its letters."""

import re
import shutil
import tomllib

import pytest

from lemmalab.documents.words import blanks
from lemmalab.errors import InputError
from lemmalab.locations import TEMPLATES
from lemmalab.outcome.english import ENGLISH
from lemmalab.outcome.phrases import phrase

ASKED = "::: lemma\nSo.\n:::"


@pytest.mark.parametrize("language", ["fr", "de"])
def test_each_language_has_every_word(language):
    def table(name):
        return tomllib.loads((TEMPLATES / f"words/{name}.toml").read_text("utf-8"))

    words = table(language)
    for own, english in ((words.pop("findings"), ENGLISH), (words, table("en"))):
        assert {k: blanks(v) for k, v in own.items()} == {k: blanks(v) for k, v in english.items()}


def test_findings_are_worded_in_the_language(sheet, question, outcome, words, pdf, pdf_text):
    sides = phrase("both sides", value=20000)
    phrases = {
        "finding": [phrase("tightest", place=None, sides=sides)],
        "method": [phrase("rational")],
    }
    claim = outcome("a", phrases=phrases, counts={"holds": 12000})
    made = sheet(question(rest="::: check demo.a\n:::"), outcomes=[claim], language="de")
    for text in (words(made), pdf_text(pdf(made))):
        text = re.sub(r"\s", "", text)
        assert re.search("Giltin12000von12000Fällen.*beideSeitensind20000.*Schranke.*Exakt", text)
        assert not re.search("Holds|measured|Figure|cases", text)


@pytest.mark.parametrize(
    ("language", "expected"),
    [("fr", ["1,5 point ", "Lemme 1"]), ("de-CH", ["1,5 Punkte", "1 Aufgabe", "Lemma 1"])],
)
def test_headings_follow_the_language(
    sheet, question, page, words, pdf, pdf_text, tmp_path, language, expected
):
    made = sheet(question(ASKED, label="1\npoints: 1.5"), language=language, edition="questions")
    for text in (words(made), pdf_text(pdf(made))):
        assert [phrase for phrase in expected if phrase not in text] == []
        assert "problem sheet" not in text.lower()
    assert f'<html lang="{language}">' in (tmp_path / "html/week.html").read_text("utf-8")


def test_a_sheet_may_have_a_language_of_its_own(sheet, question, words):
    assert "Lemme 1" in words(sheet(question(ASKED), top="---\nlanguage: fr\n---", language="de"))


def test_a_course_supplies_words(sheet, question, words, tmp_path):
    (tmp_path / "words").mkdir()
    (tmp_path / "words/it.toml").write_text('problem_sheet = "<Foglio>"')
    made = sheet(
        question(ASKED), language="it", templates=[tmp_path, TEMPLATES], edition="questions"
    )
    assert re.search("<Foglio>.*Lemma 1", words(made))
    for text, message in [('lema = "x"', "did you mean 'lemma'"), ('due = "{day}"', "{day}")]:
        (tmp_path / "words/it.toml").write_text(f"# Italian\n{text}")
        with pytest.raises(InputError, match=f"^report/templates/words/it.toml:2: .*{message}"):
            words(made)


def test_words_break_where_their_language_allows(sheet, question, pdf, pdf_text):
    text = " ".join("x" * (n % 7 + 1) + " Größenordnungsabschätzung" for n in range(150))
    shown = pdf_text(pdf(sheet(question(text), language="de", edition="questions")))
    starts = set(re.findall(r"(\w+)- ", shown))
    syllables = ["Grö", "ßen", "ord", "nungs", "ab", "schät"]
    assert len(starts) > 1
    assert starts <= {"".join(syllables[:n]) for n in range(1, 7)}


@pytest.mark.slow
def test_other_scripts_go_through_lualatex(sheet, question, outcome, pdf, pdf_text, tmp_path):
    if not shutil.which("lualatex"):
        pytest.skip("needs lualatex")
    samples = ["Докажите", "Hải Phòng", "证明不等式", "부등식을"]
    asked = " ".join(f"{word} **{word}** $\\text{{{word}}}$" for word in samples) + r" $\mathbb 1$"
    made = sheet(
        question(asked, "::: check demo.a\n:::", title="Задача 一"), outcomes=[outcome("a")]
    )
    first = pdf(made).read_bytes()
    text = pdf_text(tmp_path / "pdf/week.pdf").replace(" ", "")
    assert [text.count(word.replace(" ", "")) for word in samples] == [3] * 4
    assert pdf(made, cache="other").read_bytes() == first


def test_a_missing_package_is_named(sheet, question, pdf, tmp_path):
    (tmp_path / "custom.tex").write_text(r"\usepackage{nosuchpackage}")
    with pytest.raises(InputError, match="nosuchpackage is missing: run `tlmgr install nosuch"):
        pdf(sheet(question(), templates=[tmp_path, TEMPLATES]))


@pytest.mark.slow
def test_a_missing_font_is_named(sheet, question, pdf, tmp_path):
    template = (TEMPLATES / "language.tex").read_text("utf-8")
    (tmp_path / "language.tex").write_text(template.replace("TF{CMU Serif}", "TF{No Such Font}"))
    with pytest.raises(InputError, match=r"font CMU Serif .* is missing: .*fonts-cmu"):
        pdf(sheet(question("Докажите"), templates=[tmp_path, TEMPLATES]))
