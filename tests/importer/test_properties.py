"""Sheets made at random, whose maker knows each word and who may see it."""

import re
from contextlib import suppress
from itertools import count

from hypothesis import given, settings
from hypothesis import strategies as st
from latex_sheets import document, exercise, imported
from pylatexenc.latexencode import unicode_to_latex

from lemmalab.errors import InputError

PREAMBLE = r"""\newif\ifsol \newif\ifother \newcommand{\ans}[1]{#1} \newcommand{\drop}[1]{}
\newcommand{\twice}[2][so]{#1 \emph{#2}} \newenvironment{boxy}{\begin{center}}{\end{center}}"""
# W is a word, F a formula, and each @ holds more. Between < and > all is private.
LEAVES = ["W", "W W.", "$F$", r"\(F\)", r"\verb|W|", "<% W\n>", r"\odd{W}", r"$\odd F$"]
LEAVES += [r"\url{https://W.org}", r"<\phantom{W}>", r"\cite{W}", r"\ref{W}", r"$a \ans{<F>}$"]
SPANS = ["@ @", r"\emph{@}", r"{\bf @}", r"\twice{@}", r"\twice[W]{@}", "``@''", r"\mbox{@}"]
SPANS += [r"\ans{<@>}", r"\drop{<@>}", r"\ifsol <@>\else @\fi ", r"\iftrue @\else <@>\fi "]
SPANS += [r"\textcolor{red}{@}", r"\ifother <@>\fi ", r"\href{https://a.org}{@}", r"W\footnote{@}"]
BLOCKS = ["@\n\n@", r"@\\ @", r"@ \[F\] @", r"\begin{align}F&=F\\F\end{align}@"]
BLOCKS += [r"\begin{itemize}\item{}@\item[W] @\end{itemize}", r"\begin{boxy}@\end{boxy}"]
BLOCKS += [r"\begin{enumerate}\item Show @\item Find @\end{enumerate}", r"\subsubsection{W} W @"]
BLOCKS += [r"\begin{tabular}{ll}@&W\\{}W&@\end{tabular}", r"\begin{quote}@\end{quote}"]
BLOCKS += [r"\begin{figure}{}@\caption{W}\end{figure}", r"\begin{lemma}[W]@\end{lemma}"]
BLOCKS += [r"\begin{proof}<{}@>\end{proof}", r"\begin{solution} <@>\end{solution}"]
BLOCKS += [
    r"\begin{choices}\choice{} @\CorrectChoice W\end{choices}",
    r"\begin{tasks}(2)\task W\task{} @\end{tasks}",
]
BLOCKS += [r"\begin{hint} @\end{hint}", r"\begin{strange}<W @>\end{strange}"]
BLOCKS += [r"@\begin{verbatim}W\end{verbatim}", r"@\begin{tikzpicture}\node{W};\end{tikzpicture}"]
BLOCKS += [r"\begin{algorithmic}\State W\If{$F$}\State W\EndIf\end{algorithmic}@"]
QUESTIONS = [
    (r"\begin{exercise}[W] Show @\end{exercise}\begin{solution} <@>\end{solution}", "", ""),
    (r"\question[2] Show @\begin{parts}\part{} @\part{} @\end{parts}", r"\begin{questions}", r"\end{questions}"),
    ("\\section{W} Show @\n\n\\textbf{Solution:} <@>", "", ""),
    ("\\item Show @\n\nAnswer: <@>", r"\begin{enumerate}", r"\end{enumerate}"),
]  # fmt: skip


def filled(templates, inner):
    def fill(template):
        holes = st.tuples(*[inner] * template.count("@"))
        return holes.map(lambda texts: template.replace("%", "%%").replace("@", "%s") % texts)

    return st.sampled_from(templates).flatmap(fill)


spans = st.recursive(st.sampled_from(LEAVES), lambda inner: filled(SPANS, inner), max_leaves=3)
blocks = st.recursive(spans, lambda inner: filled(BLOCKS, inner), max_leaves=4)
sheets = st.sampled_from(QUESTIONS).flatmap(
    lambda form: st.lists(filled([form[0]], blocks), min_size=2, max_size=3).map(
        lambda questions: "\n".join([form[1], *questions, form[2]])
    )
)


def named(template):
    """The source, with a name of its own for each word and formula; and the private names."""
    numbers, depth, names, private = count(1000), 0, [], []

    def name(found):
        nonlocal depth
        if found[0] in "<>":
            depth += 1 if found[0] == "<" else -1
            return ""
        names.append(f"z{next(numbers)}" if found[0] == "W" else f"z_{{{next(numbers)}}}")
        private.extend(names[-1:] * bool(depth))
        return names[-1]

    return re.sub(r"[<>]|\b[WF]\b", name, template), names, private


@settings(max_examples=150, deadline=None, derandomize=True)
@given(sheets)
def test_each_word_and_formula_is_in_the_result_or_the_list_and_no_answer_is_public(template):
    source, names, private = named(template)
    sheet = imported(document(source, PREAMBLE))
    kept = sheet.markdown + "".join(text for _, _, text in sheet.notes.unconverted)
    assert [name for name in names if name not in kept] == []
    assert [name for name in private if name in sheet.public] == []


@settings(max_examples=200, deadline=None, derandomize=True)
@given(
    st.lists(st.sampled_from([*"ab1 \n*_#$%&{}[]()<>^~|@!+=:./\\", "é", "ß", "::: "]), max_size=14)
)
def test_plain_text_comes_back_as_it_was(characters):
    text = re.sub(r"\s+", lambda gap: gap[0][0], f"Why x{''.join(characters)}x")
    [paragraph, _] = exercise(unicode_to_latex(text)).nodes("paragraph")
    assert "".join(node.text for node in paragraph.children).split() == text.split()


SOUP = r"""{ } $ $$ \[ \] [ ] & \\ # #1 % ~ a 1 \item \section \begin \end {itemize} {tabular} {align}
{solution} {exercise} {figure} {algorithmic} \def \let \newcommand \newenvironment \a \b \ifx \iftrue
\ifnum \else \fi \input \label \ref \cite \caption \question \part \CorrectChoice \footnote \' \csname
\setcounter \href \multicolumn \State \includegraphics \newtheorem \title Solution: \tikz""".split()  # noqa: SIM905


@settings(max_examples=400, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*SOUP, " ", "\n\n"]), max_size=10))
def test_any_source_is_imported_or_refused_with_a_message(tokens):
    with suppress(InputError):
        assert imported(document("".join(tokens))).questions
