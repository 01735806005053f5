"""What LaTeX's text, floats and references become."""

import io

import pytest
from latex_sheets import document, exercise, imported
from PIL import Image


def statement(sheet):
    return (
        sheet.files["01.md"].partition("::: question\n")[2].rpartition("\n:::\n\n::: solution")[0]
    )


def png():
    Image.new("RGB", (4, 4)).save(file := io.BytesIO(), "png")
    return file.getvalue()


@pytest.mark.parametrize(
    ("tex", "markdown"),
    [
        (r"A \emph{b} {\bf c} \texttt{d\_e} \textsc{f}.", r"A *b* **c** `d_e` \textsc{f}."),
        (r"a\textbf{(b)}c", "a<b>(b)</b>c"),
        (r"``So''---`no', 1--2\dots", "“So”—‘no', 1–2…"),
        (r"Erd\H{o}s, G\"odel, \c ca, na\"{\i}ve, \ss{} \S 2", "Erdős, Gödel, ça, naïve, ß §2"),
        (r"5\% of \$3, a\_b \& \{c\} * @x", r"5% of \$3, a_b & \{c} \* \@x"),
        (r"See \url{https://a.org/b_c%20d~e} or \href{https://a.org}{\emph{it}}.", "See <https://a.org/b_c%20d~e> or [*it*](https://a.org)."),
        (r"Why\footnote{So $x$.}?", "Why[^1]?\n\n[^1]: So $x$."),
        (r"Type \verb|a%b{| now.", "Type `a%b{` now."),
        ("It is\n(a) and\n- b", "It is\n(a\\) and\n\\- b"),
        (r"So \[ x = 1. \] Now $5$3", "So\n$$ x = 1. $$\nNow \\(5\\)3"),
        ("a % one\n% two\nb", "a <!--\none\ntwo\n-->b"),
        (r"a \iffalse b \fi c \phantom{d}", "a <!-- b -->c <!-- d -->"),
        (r"Given \begin{itemize}\item a \begin{enumerate}[(i)]\item b \item c\end{enumerate}\item d\end{itemize}", "Given\n\n- a\n\n  (i) b\n  (ii) c\n\n- d"),
        (r"Given \begin{description}\item[Cost] low\end{description}", "Given\n\n- **Cost** low"),
        (r"In \begin{tabular}{l|cr}\hline a & \multicolumn{2}{c}{b} \\ $|x|$ & 2 & 3 \\\hline\end{tabular}", "In\n\n| a | b |  |\n| --- | :-: | --: |\n| $|x|$ | 2 | 3 |"),
        ("Run\n\\begin{lstlisting}[language=Python]\n  if a: # 5%\n    b\n\\end{lstlisting}", "Run\n\n```python\nif a: # 5%\n  b\n```"),
        (r"Run \begin{algorithmic}\For{$i$}\State $x \gets 1$\EndFor\State \Return $x$\end{algorithmic}", "Run\n\n```pseudocode\nfor $i$ do\n  $x \\gets 1$\nend for\nreturn $x$\n```"),
        (r"Run \begin{algorithm}\caption{Go}\While{$a$}{b\;c\;}d\;\end{algorithm}", "Run\n\n::: algorithm Go\n```pseudocode\nwhile $a$ do\n  b\n  c\nd\n```\n:::"),
        (r"Use \begin{lemma}[Zorn]\label{z} So.\end{lemma} and \ref{z}.", "Use\n\n::: lemma Zorn {#z}\nSo.\n:::\n\nand \\ref{z}."),
    ],
)  # fmt: skip
def test_text_becomes_the_markdown_that_says_the_same(tex, markdown):
    sheet = exercise(tex)
    assert statement(sheet) == markdown and not sheet.notes.unconverted


def test_text_macros_are_expanded_and_only_those_that_formulas_use_are_kept():
    preamble = r"""
\newcommand{\term}[2][the]{#1 \emph{#2}} \newcommand{\unused}{x} \DeclareMathOperator{\tr}{tr}
\newcommand{\field}[1]{\mathbb{#1}} \def\F{\field{F}} \let\old\vec \renewcommand{\vec}[1]{\old{#1}}
\def\be{\begin{equation}} \def\ee{\end{equation}} \NewDocumentCommand{\p}{sm}{\IfBooleanTF{#1}{#2}{(#2)}}"""
    sheet = exercise(r"Find \term{trace} \be \tr \vec A \in \F \p*{a} \p{b} \ee", preamble)
    assert "the *trace*\n\\begin{equation}\n  \\tr \\vec A \\in \\F a (b)\n" in statement(sheet)
    assert sheet.files["macros.tex"].split("\n") == [
        r"\let\old\vec",
        r"\DeclareMathOperator{\tr}{tr}",
        r"\newcommand{\vec}[1]{\old{#1}}",
        r"\newcommand{\field}[1]{\mathbb{#1}}",
        r"\newcommand{\F}{\field{F}}",
        "",
    ]


def test_a_macro_that_changes_has_each_meaning_where_it_had_it():
    sheet = exercise(r"Is $\x$ \renewcommand{\x}{b} or $\x$?", r"\newcommand{\x}{a}")
    assert [node.text for node in sheet.nodes("math")] == ["a", "b"]


def test_inputs_and_own_packages_are_followed():
    files = {"mine.sty": r"\def\who{Ada}\catcode`\@=11 \unknown{", "parts/One.tex": r"Ask \who."}
    assert (
        statement(exercise(r"\input{parts/one}", r"\usepackage{mine}", files=files)) == "Ask Ada."
    )


def test_figures_are_copied_and_numbered():
    tex = r"""See \ref{f 1}.\begin{figure}\includegraphics[width=.5\textwidth]{my plot}
\caption{A $y$}\label{f 1}\end{figure}"""
    sheet = exercise(tex, r"\graphicspath{{img/}}", files={"img/my plot.png": png()})
    assert (
        statement(sheet)
        == "See \\ref{f-1}.\n\n![](images/my-plot.png){width=50%}\n\nFigure: A $y$ {#f-1}"
    )
    assert "images/my-plot.png" in sheet.files and len(sheet.nodes("picture")) == 1


def test_a_drawing_takes_what_it_needs_from_the_preamble():
    preamble = r"""\usetikzlibrary{calc,external}\definecolor{sea}{rgb}{0,0,1}\definecolor{sky}{rgb}{0,1,1}
\tikzstyle{dot}=[fill=sea]\tikzset{other/.style={sky}}"""
    sheet = exercise(r"See \begin{tikzpicture}\node[dot] {};\end{tikzpicture}", preamble)
    assert statement(sheet).split("\n")[2:-1] == [
        "```tikz",
        r"\usetikzlibrary{calc}",
        r"\definecolor{sea}{rgb}{0,0,1}",
        r"\tikzset{dot/.style={fill=sea}}",
        r"\begin{tikzpicture}\node[dot] {};\end{tikzpicture}",
    ]


def test_only_the_works_that_are_cited_are_copied():
    bib = "@book{a, author={A. Alder}, title={T}, year=2001}\n@book{b, title={U}}\n@book{c, title="
    sheet = exercise(r"See \citep[p.~3]{a}.", r"\addbibresource{r.bib}", files={"r.bib": bib})
    assert statement(sheet) == r"See \cite[p. 3]{a}."
    assert sheet.files["references.bib"] == bib.partition("\n")[0] + "\n"


def test_a_typed_bibliography_becomes_entries():
    works = (
        r"\begin{thebibliography}{9}\bibitem{k} D. Knuth. \emph{Art}. 1968.\end{thebibliography}"
    )
    sheet = imported(document(r"\begin{exercise}Read \cite{k}.\end{exercise}" + works))
    assert (
        "author = {{D. Knuth}},\n  title = {Art. 1968.},\n  year = {1968}"
        in sheet.files["references.bib"]
    )


def test_references_lead_to_questions_items_and_equations():
    body = r"""\begin{exercise}\label{q}Given \begin{enumerate}\item a\item\label{i} b\end{enumerate}
\begin{equation}x\label{e}\end{equation}\end{exercise}
\begin{exercise}Use \ref{q}, \ref{i} and $\stackrel{\eqref{e}}{=}$.\end{exercise}"""
    assert (
        r"Use [](#1), 2 and $\stackrel{\eqref{e}}{=}$." in imported(document(body)).files["02.md"]
    )


@pytest.mark.parametrize(
    ("tex", "kept"),
    [
        (r"\ce{H2O}", r"\ce{H2O}"),
        (r"$\xymatrix{a}$", r"$\xymatrix{a}$"),
        (r"\[ \left( a \]", r"\left( a"),
        (r"\ref{nowhere}", r"\ref{nowhere}"),
        (r"\cite{nobody}", r"\cite{nobody}"),
        (r"\includegraphics{none}", r"\includegraphics{none}"),
        (r"\input{../secret}", r"\input{../secret}"),
        (r"\begin{tikzpicture}\node[thick, latent] {};\end{tikzpicture}", "latent"),
        (r"\begin{forest}[a]\end{forest}", r"\begin{forest}[a]\end{forest}"),
        (r"\begin{tikzpicture}\Vertex{a}\end{tikzpicture}", r"\Vertex{a}"),
    ],
)
def test_what_cannot_be_converted_stays_marked_and_is_listed_with_its_line(tex, kept):
    sheet = exercise(f"Why\n{tex}", files={"../secret.tex": "Hidden."})
    [(place, _, text)] = sheet.notes.unconverted
    assert (place.line, kept in text, kept in statement(sheet)) == (6, True, True)
    assert "<!-- not converted: line 6 of sheet.tex -->" in statement(sheet)
    assert "sheet.tex:6" in sheet.files["_import.txt"] and "Hidden" not in sheet.markdown


def test_a_definition_ends_with_its_group_and_may_have_delimiters():
    preamble = r"\def\A{2}\def\pair(#1,#2){\langle #1;#2\rangle}"
    sheet = exercise(r"Find {\def\A{4}$\A$} $\A$ {\gdef\A{5}} $\A$ $\pair(a,b)$.", preamble)
    assert [node.text for node in sheet.nodes("math")] == ["4", "2", "5", r"\langle a;b\rangle"]


def test_a_listing_has_only_the_lines_that_the_source_shows():
    sheet = exercise(
        r"Read \lstinputlisting[linerange={1-1,3-3}]{a.py}", files={"a.py": "a\nb\nc\nd"}
    )
    assert statement(sheet) == "Read\n\n```python\na\nc\n```"


def test_an_answer_in_a_sentence_leaves_one_blank():
    preamble = r"\newcommand{\x}[1]{\ifsol#1\else\phantom{#1}\fi}"
    sheet = imported(document(r"\begin{exercise}Is it \x{red}?\end{exercise}", preamble))
    assert sheet.public.split() == ["Is", "it", "____?"]


def test_the_slips_that_tex_goes_on_after_are_listed():
    sheet = exercise("Why $a}$?\n\nFind $b\n\nNow $c$.")
    assert [place.line for place, _, _ in sheet.notes.unconverted] == [5, 7]
    assert [node.text for node in sheet.nodes("math")] == ["a", "c"]


def test_a_preamble_may_start_before_its_class_and_not_every_if_has_a_fi():
    source = document(r"\begin{exercise}Why?\end{exercise}", r"\ifoot[a]{b}")
    sheet = imported(r"\PassOptionsToPackage{unicode}{hyperref}" + source)
    assert sheet.public.split() == ["Why?"] and not sheet.notes.unconverted
