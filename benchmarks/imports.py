"""`lemmalab import` on sources of 2, 200 and 800 pages: processor time and peak memory.

python benchmarks/imports.py
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

LEMMALAB = Path(sys.executable).with_name("lemmalab")
PREAMBLE = r"""\documentclass{article}\usepackage{amsmath,amssymb}
\newtheorem{exercise}{Exercise}\newenvironment{solution}{\textbf{Solution.}}{}
\newcommand{\norm}[1]{\lVert #1\rVert}\newcommand{\term}[1]{\emph{#1}}
\begin{document}
"""
ASKED = r"""Let $x \in \mathbb{R}^{N}$ be a \term{unit} vector.\label{qN} % an old question
Show that $\norm{x}_1 \le \sqrt{N}$, and say in which cases the two sides are ``equal''."""
# A question with its solution fills a page of the article class.
SOLVED = 6 * r"""We square both sides, and expand the sum over all pairs $i < j \le N$. Each term
$2 x_i x_j$ is at most $x_i^2 + x_j^2$, so that by \ref{qN} and a little \textbf{counting}
\begin{align*} \norm{x}_1^2 &= \sum_{i=1}^{N} x_i^2 + 2 \sum_{i<j} |x_i x_j| \\
  &\le N \norm{x}_2^2 + K. \end{align*}

"""  # fmt: skip
PAIR = r"\begin{exercise}ASKED\end{exercise}\begin{solution}SOLVED\end{solution}"
FORMS = {
    "environments": ("", PAIR, ""),
    "list": (r"\begin{enumerate}", r"\item ASKED \textbf{Solution:} SOLVED", r"\end{enumerate}"),
    "sections": ("", r"\section{Norms}ASKED \subsection*{Solution} SOLVED", ""),
}  # fmt: skip


def source(form: str, pages: int) -> str:
    """No two displays are alike, so none is read from a cache."""
    start, question, end = FORMS[form]
    question = question.replace("ASKED", ASKED).replace("SOLVED", SOLVED)
    pieces = "\n".join(question.replace("N}", f"{n}}}") for n in range(pages)).split("K")
    body = "".join(f"{piece}{at}" for at, piece in enumerate(pieces))
    return f"{PREAMBLE}{start}{body}{end}\\end{{document}}"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([LEMMALAB, "init", "--blank", folder], check=True, capture_output=True)
        for form in FORMS:
            for pages in (2, 200, 800):
                Path(folder, "sheet.tex").write_text(source(form, pages), encoding="utf-8")
                command = [LEMMALAB, "import", "sheet.tex", f"{form}{pages}"]
                process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
                _, status, used = os.wait4(process.pid, 0)
                written = len(list(Path(folder, "report", f"{form}{pages}").glob("[0-9]*.md")))
                if status or written != pages:
                    sys.exit(f"{form}: {written} questions of {pages} were imported")
                seconds = used.ru_utime + used.ru_stime
                print(f"{form:>12} {pages:4} pages {seconds:6.2f} s {used.ru_maxrss // 1024:5} MB")


if __name__ == "__main__":
    main()
