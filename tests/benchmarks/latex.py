"""Reading a long paper, against checking its marks, and against reading one of a tenth of the length."""

import tempfile
from pathlib import Path

from tests.benchmarks.processes import measure_python

PROSE = "\n".join(
    [r"The learner's regret $\Reg_T$ is at most $\eps$, by \eqref{eq:a} and \cite[Ch.~2]{b}. % to check"] * 8
)
PAGE = r"""
\section{Page NUMBER}
PROSE

PROSE
% claim tuned_NUMBER(D: real, G: real, T: nat) given D > 0, G > 0, T >= NUMBER
% let eta = D / (G*sqrt(2*T))
\begin{align}
  \frac{D^2}{2\eta} + \eta G^2 T &= DG\sqrt{2T} \label{eq:NUMBER} \\
                                 &\le \half \cdot 3DG\sqrt T && \text{since $8 \le 9$}.
\end{align}
PROSE

PROSE
\[ \Reg_T := \sum_{t=1}^T f_t(x_t) - \min_{u \in \mathcal{X}} \sum_{t=1}^T f_t(u). \]
""".replace("PROSE", PROSE)
PREAMBLE = r"\newcommand{\eps}{\varepsilon} \newcommand{\half}{\tfrac12} \newcommand{\Reg}{\mathrm{Reg}}"
LINEAR = 1.5  # how much more a page of the long paper may cost


def paper(folder, pages):
    path = Path(folder, f"paper{pages}.tex")
    path.write_text(PREAMBLE + "".join(PAGE.replace("NUMBER", str(n + 1)) for n in range(pages)))
    return path


def reading(path):
    return min(measure_python("-c", f"import porcheck; porcheck.load({str(path)!r})").cpu for _ in range(3))


def main():
    with tempfile.TemporaryDirectory() as folder:
        start = reading(paper(folder, 1))
        paths = {pages: paper(folder, pages) for pages in (100, 1000)}
        read = {pages: reading(path) - start for pages, path in paths.items()}
        job = ("-m", "porcheck", "check", str(paths[100]), "--jobs", "1", "--no-cache", "--timeout", "60")
        checked = measure_python(*job).cpu - start - read[100]
        print("| job | size, kB | CPU, s | each page, ms |\n|---|---|---|---|")
        rows = [*((f"read {pages:,} pages", pages, cpu) for pages, cpu in read.items())]
        for name, pages, cpu in (*rows, ("check the marks of 100 pages", 100, checked)):
            size = paths[pages].stat().st_size / 1000
            print(f"| {name} | {size:,.0f} | {cpu:.2f} | {1000 * cpu / pages:.1f} |")
    if read[100] >= checked or read[1000] > LINEAR * 10 * read[100]:
        raise SystemExit("reading costs more than checking, or grows faster than the paper")


if __name__ == "__main__":
    main()
