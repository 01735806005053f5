"""Each usual form of a sheet gives its questions, and keeps its solutions from students."""

import pytest
from latex_sheets import EXERCISE, document, imported, listed, two

FORMS = {
    "exam": (listed(r"\question ASK\begin{solution}[2in]SAY\end{solution}", "questions"), ""),
    "exam, boxed": (listed(r"\question[2] ASK\begin{solutionorbox}[2in]SAY\end{solutionorbox}", "questions"), ""),
    "exam, line": (listed(r"\question ASK\answerline[SAY]", "questions"), ""),
    "exam, filled in": (listed(r"\question ASK \fillin[SAY] is it.", "questions"), ""),
    "exam, switch": (listed(r"\question ASK \ifprintanswers SAY\else\vspace{3cm}\fi", "questions"), ""),
    "environments": (two(EXERCISE + r"\begin{solution}SAY\end{solution}"), ""),
    "nested": (two(r"\begin{problem}ASK\begin{answer}SAY\end{answer}\end{problem}"), ""),
    "proof": (two(EXERCISE + r"\begin{proof}SAY\end{proof}"), r"\newtheorem{exercise}{Exercise}"),
    "theorem's title": (two(r"\begin{xx}ASK\end{xx}\begin{yy}SAY\end{yy}"), r"\newtheorem{xx}{Aufgabe}\newtheorem*{yy}{L\"osung}"),
    "text after": (two(EXERCISE + "SAY"), ""),
    "claim before a proof": (two(EXERCISE + r"SAY\begin{proof}Plain.\end{proof}"), ""),
    "sections": (two(r"\section{Sums}ASK \textbf{Solution:} SAY"), ""),
    "subsections": (two(r"\section*{Problem NUM}ASK\subsection*{Solution}SAY"), ""),
    "bold": (two(r"\noindent{\bf Exercise NUM.} ASK\\ {\em Answer.} SAY"), ""),
    "typed": (two("NUM. ASK\n\nSolution: SAY"), ""),
    "items": (listed(r"\item ASK \textbf{Solution}: SAY"), ""),
    "item labels": (listed(r"\item[NUM.] ASK \item[Solution:] SAY"), ""),
    "quoted": (two(r"\section{}\begin{quote}ASK\end{quote}SAY"), ""),
    "theorems": (two(r"\begin{theorem}ASK\end{theorem}\begin{proof}SAY\end{proof}"), ""),
    "comment": (listed("\\item ASK\n%% BEGIN SOLUTION\nSAY\n%% END SOLUTION\n"), ""),
    "key": (listed(r"\item ASK") + r"\section*{Solutions}" + listed(r"\item SAY"), ""),
    "numbered key": (two(EXERCISE) + r"\section*{Answers}" + two(r"\textbf{Solution NUM.} SAY"), ""),
    "key by references": (two(r"\begin{exercise}\label{qNUM}ASK\end{exercise}") + r"\section{Answers}\subsection*{\ref{q2}}SAYb.\subsection*{\ref{q1}}SAYa.", ""),
    "command": (listed(r"\item ASK\sol{SAY}"), r"\newcommand{\sol}[1]{}"),
    "two arguments": (two(r"\qa{ASK}{SAY}"), r"\newcommand{\qa}[2]{\section{Q}#1\par\textit{Solution.} #2}"),
    "delimited": (listed(r"\item ASK\answer SAY\done"), r"\def\answer#1\done{#1}"),
    "abbreviations": (listed(r"\item ASK\bs SAY\es"), r"\def\bs{\begin{solution}}\def\es{\end{solution}}"),
    "headed box": (listed(r"\item ASK\begin{bx}SAY\end{bx}"), r"\newtcolorbox{bx}{colback=red,title={Solution}}"),
    "newif": (listed(r"\item ASK\ifsol SAY\fi"), r"\newif\ifsol"),
    "opposite": (listed(r"\item ASK\ifhidesolutions\else SAY\fi"), r"\newif\ifhidesolutions\hidesolutionstrue"),
    "students": (listed(r"\item ASK\ifstudent\else SAY\fi"), r"\newif\ifstudent"),
    "unless": (listed(r"\item ASK\unless\ifsol\else SAY\fi"), r"\newif\ifsol"),
    "ifnum": (listed(r"\item ASK\ifnum\solutions=1 SAY\fi"), r"\def\solutions{0}"),
    "ifnum, off": (listed(r"\item ASK\ifnum\solutions=0\else SAY\fi"), r"\def\solutions{0}"),
    "ifx": (listed(r"\item ASK\ifx\answers\undefined\else SAY\fi"), ""),
    "ifdefined": (listed(r"\item ASK\ifdefined\withsol SAY\fi"), ""),
    "boolean": (listed(r"\item ASK\ifthenelse{\NOT\boolean{key}}{}{SAY}"), r"\newboolean{key}"),
    "equal": (listed(r"\item ASK\ifthenelse{\equal{\mode}{solutions}}{SAY}{}"), r"\def\mode{plain}"),
    "toggle": (listed(r"\item ASK\iftoggle{answers}{SAY}{}"), r"\newtoggle{answers}"),
    "macro with a switch": (listed(r"\item ASK\x{SAY}"), r"\newif\ifsol\newcommand{\x}[1]{\ifsol#1\fi}"),
    "defined twice": (listed(r"\item ASK\x{SAY}"), r"\newif\ifsol\ifsol\newcommand{\x}[1]{#1}\else\newcommand{\x}[1]{}\fi"),
    "defined again": (listed(r"\item ASK\x{SAY}"), r"\newif\ifsol\newcommand{\x}[1]{#1}\ifsol\else\renewcommand{\x}[1]{}\fi"),
    "environment twice": (listed(r"\item ASK\begin{x}SAY\end{x}"), r"\newif\ifsol\ifsol\newenvironment{x}{}{}\else\excludecomment{x}\fi"),
    "environ": (listed(r"\item ASK\begin{x}SAY\end{x}"), r"\newif\ifsol\NewEnviron{x}{\ifsol\BODY\fi}"),
    "swallowed": (listed(r"\item ASK\begin{x}SAY\end{x}"), r"\newif\ifsol\newenvironment{x}{\ifsol\else\expandafter\comment\fi}{}"),
    "csname": (listed(r"\item ASK\expandafter\ifx\csname solutions\endcsname\relax\else SAY\fi"), ""),
    "blank": (listed(r"\item ASK\ifblank\else SAY\fi"), r"\newif\ifblank"),
    "let switch": (listed(r"\item ASK\ifsol SAY\fi"), r"\let\ifsol\iftrue"),
    "macro as a switch": (listed(r"\item ASK\showsol SAY\fi"), r"\newcommand{\showsol}{\iftrue}"),
    "let macro": (listed(r"\item ASK\x{SAY}"), r"\newif\ifsol\ifsol\newcommand{\x}[1]{#1}\else\let\x\phantom\fi"),
    "gobbled": (listed(r"\item ASK\x{SAY}"), r"\makeatletter\ifsol\let\x\relax\else\let\x\@gobble\fi"),
    "early end": (listed(r"\item ASK") + r"\ifsol\else\end{document}\fi\section*{Solutions}" + listed(r"\item SAY"), ""),
    "answers package": (listed(r"\item ASK\begin{sl}SAY\end{sl}"), r"\Newassociation{sl}{Soln}{ans}"),
    "brackets": (listed(r"\item ASK\hfill [Ans. SAY]"), ""),
    "options": (two(r"\begin{exercise}[points=4, title={A, b}]ASK\end{exercise}\begin{solution}SAY\end{solution}"), ""),
    "heading in a solution": (two(EXERCISE + r"\begin{solution}So.\end{solution}\subsection*{Second way}SAY"), ""),
    "item in a switch": (listed(r"\item ASK\ifsol\item[] SAY\fi"), r"\newif\ifsol"),
}  # fmt: skip


@pytest.mark.parametrize("form", FORMS)
def test_a_form_gives_each_question_its_own_solution(form):
    sheet = imported(document(*FORMS[form]))
    assert not sheet.notes.withheld
    assert [one.label for one in sheet.questions] == ["1", "2"]
    assert "ASKa" in sheet.public and "ASKb" in sheet.public and "SAY" not in sheet.public
    for question, letter in zip(sheet.questions, "ab", strict=True):
        text = sheet.files[question.path.rpartition("/")[2]]
        assert f"ASK{letter}" in text and f"SAY{letter}" in text.partition("::: solution")[2]


INSIDE = {
    "a sentence": r"The sum is \ans{SAY} exactly.",
    "a formula": r"Complete $1 + 1 = \ans{\text{SAY}}$.",
    "a display": r"Complete \[ x = \ifsol \text{SAY} \else \square \fi \]",
    "a table": r"Fill in \begin{tabular}{ll} a & b \\ c & \ans{SAY} \end{tabular}",
    "a drawing": r"Draw \begin{tikzpicture}\draw (0,0)--(1,1);\ifsol\node{SAY};\fi\end{tikzpicture}",
    "a footnote": r"Why?\footnote{Think \ans{SAY}.}",
    "a caption": r"Why?\begin{table}\begin{tabular}{ll}a&b\\c&d\end{tabular}\caption{It is \ans{SAY}}\end{table}",
    "a label": r"Choose. \begin{itemize}\item[\ans{SAY}] one \item two\end{itemize}",
    "a hint": r"Why? \begin{hint}Think. \ans{SAY}\end{hint}",
    "a theorem": r"Prove it. \begin{lemma}All is well. \ans{SAY}\end{lemma}",
    "pseudo-code": r"Complete \begin{algorithmic}\State return \ans{SAY}\end{algorithmic}",
    "a filled formula": r"Complete $1 + 1 = \fillin[SAY]$.",
    "a blank": r"The sum is \blank{SAY}.",
    "a link": r"See \href{https://example.org}{this \ans{SAY}}.",
}  # fmt: skip


@pytest.mark.parametrize("place", INSIDE)
def test_an_answer_inside_the_statement_goes_to_the_solution(place):
    body = rf"\begin{{exercise}}ASK {INSIDE[place]}\end{{exercise}}"
    sheet = imported(document(body, r"\newif\ifsol\newcommand{\ans}[1]{#1}"))
    assert "ASK" in sheet.public and "SAY" not in sheet.public and "SAY" in sheet.text(False)


def test_options_name_what_is_not_known():
    body = two(r"\begin{aa}ASK \begin{dd}Shown.\end{dd}\bb{Think.}\end{aa}\ifcc SAY\fi")
    kinds = {"aa": "question", "bb": "hint", "ifcc": "solution", "dd": "public"}
    sheet = imported(document(body, r"\newif\ifcc"), **kinds)
    assert len(sheet.questions) == len(sheet.nodes("hint")) == len(sheet.nodes("solution")) == 2
    assert "Shown." in sheet.public and "SAY" not in sheet.public


def test_an_exam_becomes_write_ups_as_a_person_would_type_them():
    body = r"""
\begin{questions}
\titledquestion{Sums}
Let $n \ge 1$. % from last year
\begin{parts}
  \part[2\half] Find the sum.\label{first}
  \begin{solution} It is $n$. \end{solution}
  \part Use (\ref{first}).
  \begin{subparts}
    \subpart[1] Which is larger?
    \begin{choices} \choice One \CorrectChoice Two \end{choices}

    Hint: count.
  \end{subparts}
\end{parts}
\uplevel{The rest is harder.}
\question[4] Why? \fillwithlines{2in}
\end{questions}"""
    files = imported(document(body, r"\title{Quiz 1}\author{A. Teacher}", "exam")).files
    assert files["sheet.md"] == "---\ntitle: Quiz 1\ncredit: A. Teacher\n---\n"
    assert files["01-sums.md"] == (
        "---\nlabel: 1\ntitle: Sums\n---\n"
        "::: question\nLet $n \\ge 1$. <!-- from last year -->\n:::\n\n"
        "::: part {points=2.5 #first}\nFind the sum.\n\n::: solution\nIt is $n$.\n:::\n:::\n\n"
        "::: part\nUse \\ref{first}.\n\n"
        "::: part {points=1}\nWhich is larger?\n\nA.  One\nB.  Two\n\n"
        "::: solution\nB\\. Two\n:::\n\n::: hint\ncount.\n:::\n:::\n:::\n"
    )
    assert files["02.md"] == (
        "---\nlabel: 2\npoints: 4\n---\n::: question {space=5cm}\nThe rest is harder.\n\nWhy?\n:::\n"
    )


@pytest.mark.parametrize(
    ("head", "label", "title", "points"),
    [
        (r"\section*{Problem 7: Tails (10 points)}", "7", "Tails", 10),
        (r"\section*{Exercise 2.3 [4 marks] -- The $L^2$ case}", "2.3", "The $L^2$ case", 4),
        (r"\textbf{Question Three} (5 pts)", "3", "", 5),
        (r"\textbf{Problem 4 (Markov).}", "4", "Markov", None),
        (r"\setcounter{section}{4}\section{Exercise}", "5", "", None),
        (r"\begin{enumerate}[start=6]\item {[1.5 points]} \textbf{Bayes.}", "6", "Bayes", 1.5),
    ],
)
def test_a_heading_gives_the_number_the_title_and_the_points(head, label, title, points):
    end = r"\end{enumerate}" * ("enumerate" in head)
    [question] = imported(document(rf"{head} Show it. \textbf{{Solution.}} So.{end}")).questions
    assert (question.label, question.title, question.points) == (label, title, points)


def test_points_that_do_not_add_up_stay_as_text():
    body = r"\begin{questions}\question[5] A\begin{parts}\part[1] B\part[1] C\end{parts}\end{questions}"
    sheet = imported(document(body, kind="exam"))
    assert sheet.questions[0].points == 2 and "(5 points)" in sheet.public


def test_sections_group_questions_and_keep_their_numbers():
    body = r"\section*{Sums}Read this." + two(EXERCISE) + r"\section*{Limits}" + two(EXERCISE)
    sheet = imported(document(body, r"\newtheorem{exercise}{Exercise}"))
    assert [one.label for one in sheet.questions] == ["A.1", "A.2", "B.3", "B.4"]
    assert {one.title for one in sheet.outlines if one.kind == "section"} == {"Sums", "Limits"}


def test_a_number_typed_in_the_title_of_a_section_is_its_label():
    body = r"\section*{3. Sums}" + two(EXERCISE) + r"\section*{4) 2 limits}" + two(EXERCISE)
    sheet = imported(document(body, r"\newtheorem{exercise}{Exercise}"))
    sections = [(one.label, one.title) for one in sheet.outlines if one.kind == "section"]
    assert sections == [("3", "Sums"), ("4", "2 limits")]


def test_a_number_that_all_questions_share_is_no_title():
    sheet = imported(document(two(r"\section*{Problem 1}ASK \textbf{Solution:} SAY")))
    assert [(one.label, one.title) for one in sheet.questions] == [("1", ""), ("2", "")]


def test_the_word_that_a_solution_command_prints_is_not_repeated():
    body = two("\\section*{Problem NUM}ASK\n\n\\solution\n\nSAY")
    sheet = imported(document(body, r"\newcommand{\solution}{\textbf{Solution}}"))
    assert sheet.text(public=False).split() == ["SAYa.", "SAYb."]


def test_letters_that_start_again_are_the_solutions_and_no_parts():
    body = (
        "\\section*{Problem 1}(a) Why?\n\n(b) How?\n\nSolution:\n\n(a) SAY.\n\n(b) SAY.\n\n(c) SAY."
    )
    sheet = imported(document(body))
    assert len(sheet.nodes("part")) == 2 and "How?" in sheet.public and "SAY" not in sheet.public
