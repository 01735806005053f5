"""A question that may show an answer is withheld from students, and no other is."""

import pytest
from latex_sheets import EXERCISE, document, imported, listed, two

SOLVED = r"\item Find it. \begin{solution}Easy.\end{solution}"
DOUBTS = {
    "a switch": (rf"{SOLVED}\item Show ASK. \ifextra SAY\fi", r"\newif\ifextra"),
    "a switch in a macro": (rf"{SOLVED}\item Show ASK. \x{{SAY}}", r"\newif\ifb\newcommand{\x}[1]{\ifb#1\fi}"),
    "a macro under a switch": (rf"{SOLVED}\item Show ASK. \x{{SAY}}", r"\newif\ifb\ifb\def\x#1{}\else\def\x#1{#1}\fi"),
    "an optional environment": (rf"{SOLVED}\item Show ASK. \begin{{x}}SAY is here\end{{x}}", r"\includecomment{x}"),
    "an unknown environment": (rf"{SOLVED}\item Show ASK. \begin{{x}}SAY is here\end{{x}}", ""),
    "an unknown command": (rf"{SOLVED}\item Show ASK. \x{{SAY}}", ""),
    "reasoning": (rf"{SOLVED}\item Show ASK. We have SAY.", ""),
    "reasoning after a solution": (rf"{SOLVED}\item Show ASK.\begin{{solution}}A sketch.\end{{solution}} Hence SAY.", ""),
    "much text after a solution": (rf"{SOLVED}\item Show ASK.\begin{{solution}}A sketch.\end{{solution}}" + "It is SAY. " * 30, ""),
    "colour": (rf"{SOLVED}\item Show ASK. \textcolor{{red}}{{SAY}}", ""),
    "white": (rf"\item Show ASK \textcolor{{white}}{{SAY}}. \begin{{solution}}So.\end{{solution}}{SOLVED}", ""),
    "a box": (rf"{SOLVED}\item Compute ASK: $\boxed{{\text{{SAY}}}}$", ""),
    "a further paragraph": (f"{SOLVED}\\item Compute ASK.\n\nSAY", ""),
    "no marker": (r"\item Why? Answer: So. \item Is it ASK or SAY?", ""),
    "a second marker": (r"\item Why? Solution: So. Show ASK. Solution: SAY \item Why? Solution: So.", ""),
    "a bold choice": (rf"{SOLVED}\item Choose ASK. \begin{{itemize}}\item no \item \textbf{{SAY}}\end{{itemize}}", ""),
    "a cell": (rf"{SOLVED}\item Find ASK. \begin{{tabular}}{{ll}}a&b\\ Answer: SAY&d\end{{tabular}}", ""),
    "a name that could mean either": (rf"{SOLVED}\item Show ASK. \ifcoveranswers\else SAY\fi", ""),
    "a definition that is swapped": (rf"{SOLVED}\item Show ASK. \x{{SAY}}", "\\newcommand{\\x}[1]{#1}\n%\\newcommand{\\x}[1]{}"),
    "hiding that is left open": (rf"{SOLVED}\item Show ASK. \ifsol\else\begin{{x}}\fi SAY \ifsol\else\end{{x}}\fi", ""),
    "a hiding command": (rf"{SOLVED}\item Show ASK. \ifsol\else\comment\fi SAY", ""),
    "a footnote": (rf"{SOLVED}\item Show ASK.\footnote{{Answer: SAY}}", ""),
    "a style": (rf"{SOLVED}\item Draw ASK. \tikz\node[x]{{SAY}};", r"\ifsol\tikzset{x/.style=red}\else\tikzset{x/.style=white}\fi"),
    "a colour that changes": (rf"\item Why ASK \textcolor{{x}}{{SAY}}?\begin{{solution}}So.\end{{solution}}{SOLVED}", r"\ifsol\colorlet{x}{red}\else\colorlet{x}{white}\fi"),
    "a colour": (rf"{SOLVED}\item Draw ASK. \tikz\node[\ifsol red\else white\fi]{{SAY}};", ""),
    "a listing": (f"{SOLVED}\\item Complete ASK.\n\\begin{{lstlisting}}\nx = (*@\\sol{{SAY}}@*)\n\\end{{lstlisting}}", ""),
    "a claim": ("\\item Is it ASK?\n\nSAY it is.\\begin{proof}So.\\end{proof}\\item Why?\\begin{proof}So.\\end{proof}", ""),
}  # fmt: skip


@pytest.mark.parametrize("doubt", DOUBTS)
def test_in_doubt_nothing_of_that_question_reaches_students(doubt):
    items, preamble = DOUBTS[doubt]
    sheet = imported(document(rf"\begin{{enumerate}}{items}\end{{enumerate}}", preamble))
    [(file, place, _)] = sheet.notes.withheld
    assert "ASK" not in sheet.public and "SAY" not in sheet.public
    assert "SAY" in sheet.files[file] and "ASK" in sheet.text(False) and place.line >= 4
    assert "Find it" in sheet.public or "Why?" in sheet.public


def test_a_source_that_promises_solutions_and_marks_none_is_withheld():
    body = listed(r"\item ASK SAY")
    assert "ASK" in imported(document(body, r"\title{Sheet 2}")).public
    assert "ASK" not in imported(document(body), name="sheet2_sol.tex").public
    sheet = imported(document(body, r"\title{Sheet 2 -- Solutions}"))
    assert sheet.public.strip() == "Sheet 2" and len(sheet.notes.withheld) == 2


def test_a_file_that_is_named_as_a_solution_is_not_shown():
    files = {"q1-sol.tex": "SAY it."}
    sheet = imported(document(r"\begin{exercise}Why? \input{q1-sol}\end{exercise}"), files)
    assert "SAY" not in sheet.public and "SAY" in sheet.markdown


QUESTIONS_ONLY = [
    "Consider the code.\n\\begin{verbatim}\nprint(1)\n\\end{verbatim}\nWhat does it print?",
    "Solve\n\\[ x^2 = 4 \\]",
    "Let $f$ be convex.\n\nShow that $f$ is continuous, and hence deduce the claim.\n\nHint: draw it.",
    "Compute the following:\n\\begin{enumerate}\\item $1 + 1$ \\item $2 + 2$\\end{enumerate}",
    "Fit a line to the data.\n\nGood luck!",
]


def test_a_sheet_of_questions_alone_is_not_withheld():
    items = "".join(rf"\item {text}" for text in QUESTIONS_ONLY)
    sheet = imported(document(rf"\begin{{enumerate}}{items}\end{{enumerate}}"))
    assert len(sheet.questions) == 5 and sheet.notes.withheld == []


def test_a_user_may_vouch_for_plain_text_and_not_for_a_switch():
    source = document(
        r"\begin{enumerate}\item Why? We have ASK. \item Why? \ifx\a\b\fi\ifextra SAY\fi\end{enumerate}"
    )
    sheet = imported(source, all_marked=True)
    assert "ASK" in sheet.public and "SAY" not in sheet.public


def test_an_environment_that_holds_a_marked_answer_elsewhere_may_hold_an_unmarked_one():
    body = r"\begin{problem}Why? \textbf{Answer:} So.\end{problem}\begin{problem}Is it? SAY.\end{problem}"
    assert "SAY" not in imported(document(body)).public
    long = r"\begin{problem}Draw it. " + "The curve SAY rises and falls. " * 12 + r"\end{problem}"
    assert "SAY" not in imported(document(long)).public


def test_text_before_the_first_question_that_is_found_is_withheld_if_it_has_a_solution():
    body = "Why?\n\nSAY.\n\nHow?\n\nSolution: So.\n\n" + two(
        EXERCISE + r"\begin{solution}SAY\end{solution}"
    )
    sheet = imported(document(body))
    assert "SAY" not in sheet.public and "ASKa" in sheet.public
