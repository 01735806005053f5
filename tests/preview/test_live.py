"""A writer saves, and Chromium shows it."""

import re
import shutil
from contextlib import ExitStack

import pytest
from axe_playwright_python.sync_playwright import Axe
from courses import gate, wait_until
from playwright.sync_api import expect

pytestmark = pytest.mark.slow
expect.set_options(timeout=60_000)

PROOF = r"""
---
label: LABEL
title: Question LABEL
---
::: given
$x \in \R$
:::
::: question
Is the square of number LABEL positive?
:::
::: solution
First words of LABEL.

$$x^2 \ge 0 \label{eq:LABEL}$$

Middle words of LABEL.

$$x^2 + 1 \ge 2x$$

Last words of LABEL, after \eqref{eq:1}.
:::
"""


@pytest.fixture
def visit(browser):
    """Opens a page, and waits until it is connected. No script may fail in it."""
    complaints = []
    with ExitStack() as stack:

        def opened(url, width=1400):
            context = browser.new_context(viewport={"width": width, "height": 700})
            tab = stack.enter_context(context).new_page()
            tab.on("pageerror", lambda error: complaints.append(error))
            tab.goto(url)
            expect(tab.locator("#preview-status")).not_to_be_empty()
            tab.evaluate("window.isSameLoad = true")
            return tab

        yield opened
    assert complaints == []


def add_proofs(course, count):
    for label in range(1, count + 1):
        course.write(f"report/proofs/{label}.md", PROOF.replace("LABEL", str(label)))


def settled(tab):
    expect(tab.locator("#preview-status")).to_have_text("up to date")


def is_as_loaded(tab, visit):
    """Is the patched page what a new tab gets?"""
    script = """() => {
        const copy = document.body.cloneNode(true);
        for (const one of copy.querySelectorAll("*")) {
            for (const name of ["open", "aria-current"]) one.removeAttribute(name);
        }
        copy.querySelector("#here").replaceChildren();
        return document.title + copy.innerHTML.trim();
    }"""
    return tab.evaluate(script) == visit(tab.url).evaluate(script)


def test_the_reader_keeps_place_and_folds_through_edits(built, preview, visit):
    add_proofs(built, 6)
    tab = visit(preview(built).url("proofs.html"))
    settled(tab)
    tab.locator("#q-4 .margin > summary").last.click()
    mark = tab.get_by_text("Middle words of 4")
    mark.evaluate("one => one.scrollIntoView()")
    top = mark.bounding_box()["y"]

    def shows(text):
        expect(tab.locator("body")).to_contain_text(text)
        settled(tab)
        assert mark.bounding_box()["y"] == pytest.approx(top, abs=2)
        expect(tab.locator("#q-4 .margin[open]")).to_have_count(1)
        expect(tab.locator("#q-4 .margin").last).to_have_attribute("open", "")

    built.edit("report/proofs/4.md", "First words", "More.\n\nAnd more.\n\nFirst words")
    shows("And more.")
    # As editors save: another file takes its name.
    more = "$$x = x \\label{eq:new}$$\n\nNew equation. First words"
    built.write(
        "report/proofs/.2.md.tmp", built.read("report/proofs/2.md").replace("First words", more)
    )
    (built / "report/proofs/.2.md.tmp").replace(built / "report/proofs/2.md")
    shows("New equation.")
    built.write("report/proofs/deep/er/0.md", PROOF.replace("LABEL", "0"))
    shows("First words of 0")
    built.edit("report/proofs/deep/er/0.md", "title: Question 0", "title: Renamed")
    shows("Renamed")
    expect(tab.locator("#contents")).to_contain_text("Renamed")
    (built / "report/proofs/3.md").unlink()
    expect(tab.locator("#q-3")).to_have_count(0)
    shows("6 questions")
    expect(tab.locator("#here")).to_contain_text("Question 4")
    assert tab.evaluate("isSameLoad")
    assert is_as_loaded(tab, visit)


def test_a_changed_formula_never_has_its_old_verdict(built, preview, visit):
    add_proofs(built, 1)
    built.run("proofs")
    tab = visit(preview(built).url("proofs.html"))
    settled(tab)
    tab.evaluate("""() => {
        window.seen = [];
        const note = () => seen.push([...document.querySelectorAll(".formula")].map((one) => [
            one.querySelector("math").textContent,
            one.querySelector("summary .verdict").classList[1],
        ]));
        new MutationObserver(note).observe(document.body, { subtree: true, childList: true });
    }""")
    built.edit("report/proofs/1.md", r"\ge 2x", r"\ge 3x")
    expect(tab.locator(".failure")).to_contain_text("Counterexample")
    signs = [(first[1], second[1]) for first, second in tab.evaluate("seen") if "3" in second[0]]
    assert list(dict.fromkeys(signs)) in (
        [("proved", "pending"), ("proved", "unexpected")],
        [("proved", "unexpected")],  # the verdict came before the browser was told
    )
    expect(tab.locator(".alarm")).to_contain_text("1 claim did not come out as expected")
    cases = tab.locator(".formula").last.locator("a").get_attribute("href")
    assert "refuted" in tab.request.get(tab.url.replace("proofs.html", cases)).text()
    built.edit("report/proofs/1.md", r"$x \in \R$", "$x < 0$")  # under which it is true
    expect(tab.locator(".formula .verdict.proved:visible")).to_have_count(2)
    expect(tab.locator(".failure, .alarm")).to_have_count(0)
    assert is_as_loaded(tab, visit)


def test_an_experiment_is_out_of_date_until_it_has_run(built, preview, visit, tmp_path):
    published = built.published
    served = preview(built)
    tab = visit(served.url("week1.html"), width=360)
    settled(tab)
    expect(tab.locator("#q-1")).to_contain_text("exactly 36 here")
    gate(built, "scripts/week1/squares.py", "compute", tmp_path)
    built.edit("scripts/inner.py", "return 2", "return 3")
    wait_until((tmp_path / "begun").exists)
    expect(tab.locator("#q-1")).to_contain_text("exactly ? here")
    expect(tab.locator("#q-1 .outdated")).to_have_count(2)
    expect(tab.locator("#q-1 .holds")).to_have_count(0)
    expect(tab.locator("#q-2 .check.holds")).to_have_count(1)
    expect(tab.locator(".key")).to_contain_text("1 check holds")
    expect(tab.locator("#preview-status")).to_have_text("running squares")
    assert served.get("data/week1/squares/values.csv")[0] == 404
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    assert Axe().run(tab).response["violations"] == []
    built.edit("report/week1/squares.md", "The square", "Meanwhile, the square")
    expect(tab.locator("#q-1")).to_contain_text("Meanwhile")
    (tmp_path / "go").touch()
    expect(tab.locator("#q-1")).to_contain_text("exactly 81 here")
    settled(tab)
    expect(tab.locator(".outdated")).to_have_count(0)
    assert "9,81" in served.get("data/week1/squares/values.csv")[1]
    assert built.published == published
    assert {task.split()[0] for task in built.run().tasks} == {"html", "script_pages"}


def test_an_error_stands_over_the_last_good_page(built, preview, visit):
    served = preview(built)
    tab, other = visit(served.url("week1.html")), visit(served.url("week2.html"))
    alert = tab.get_by_role("alert")
    for file, old, new, place in [
        ("report/week1/coin.md", "Fair enough.", r"$\oops{<b>}$", "report/week1/coin.md:9"),
        ("report/week1/squares.md", "values.square", "values.cube", "report/week1/squares.md:9"),
        ("scripts/week1/coin.py", "1000)", "1000", "scripts/week1/coin.py:4"),
        ("config/config.yaml", "formats", "formts", "config/config.yaml:1"),
        ("scripts/week1/coin.py", "rng.random(1000)", "1 / 0", "scripts/week1/coin.py:4"),
    ]:
        before = built.read(file)
        built.edit(file, old, new)
        expect(alert).to_contain_text(place)
        expect(tab.locator("main")).to_contain_text("Fair enough.")
        assert place in served.log.read_text()
        if "config" not in file:
            settled(other)
        built.write(file, before)
        expect(alert).to_be_empty()
        settled(tab)
    assert tab.evaluate("isSameLoad")


def test_one_click_shows_what_students_get(built, preview, visit):
    tab = visit(preview(built).url("week1.html"))
    tab.keyboard.press("n")
    tab.keyboard.press("n")
    tab.get_by_role("link", name="Students’ view").click()
    expect(tab).to_have_url(re.compile("/questions/week1.html#q-2"))
    built.edit("report/week1/coin.md", "coin fair", "die fair")
    expect(tab.locator("main")).to_contain_text("Is the die fair?")
    assert "Fair enough" not in tab.content()
    tab.get_by_role("link", name="Solutions").click()
    expect(tab.locator("main")).to_contain_text("Fair enough")


def test_every_kind_of_input_is_noticed(built, preview, visit):
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="9"/>'
    built.write("report/week1/dot.svg", svg.format(11))
    built.write("report/macros.tex", r"\newcommand{\rate}{r}")
    built.write("report/references.bib", "@book{k, author={Kay}, title={Coins}, year=1999}")
    built.edit("report/week1/coin.md", "Fair enough.", r"![A dot](dot.svg) at $\rate$, by @k.")
    served = preview(built)
    tab, index = visit(served.url("week1.html")), visit(served.url(""))
    built.write("report/week1/dot.svg", svg.format(22))
    expect(tab.get_by_alt_text("A dot")).to_have_js_property("naturalWidth", 22)
    built.edit("report/macros.tex", "{r}", "{7}")
    expect(tab.locator("#q-2")).to_contain_text("at 7,")
    built.edit("report/references.bib", "1999", "2001")
    expect(tab.locator("#q-2")).to_contain_text("Kay (2001)")
    built.write("report/templates/custom.css", "h1 { color: rgb(1, 2, 3); }")
    expect(tab.locator("h1")).to_have_css("color", "rgb(1, 2, 3)")
    built.write("config/config.yaml", "formats: [tex]\nlanguage: fr\n")
    expect(tab.locator("html")).to_have_attribute("lang", "fr")
    built.call("new", "week3/means")
    expect(index.locator(".sheets")).to_contain_text("Week", ignore_case=True)
    expect(index.locator(".sheets > section")).to_have_count(3)
    new = visit(served.url("week4.html"))
    expect(new.get_by_role("alert")).to_contain_text("there is no sheet 'week4'")
    shutil.move(built / "report/week3", built / "report/week4")
    expect(new.locator("main")).to_contain_text("Both sides are positive")
    built.edit("report/week4/means.md", "Both sides", "The two sides")
    expect(new.locator("main")).to_contain_text("The two sides are positive")


def test_an_open_page_says_when_the_preview_stops_and_follows_the_next(built, preview, visit):
    first = preview(built)
    tab = visit(first.url("week1.html"))
    first.process.terminate()
    expect(tab.locator("#preview-status")).to_have_text("the preview has stopped")
    first.process.wait()
    built.edit("report/week1/coin.md", "Fair enough", "Quite fair")
    preview(built, "--port", str(first.port))
    expect(tab.locator("main")).to_contain_text("Quite fair")
