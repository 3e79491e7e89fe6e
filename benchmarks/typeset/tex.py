"""Setting a paper with pdfLaTeX, in the ways in which authors and publishers do."""

import re
import subprocess
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.typeset.papers import Cited, Footnote, Paper, Passage

_T1 = r"\usepackage[T1]{fontenc}"
FONTS = {
    "ot1": "",
    "ot1-times": r"\usepackage{times}",
    "t1-modern": _T1 + r"\usepackage{lmodern}",
    "t1-palatino": _T1 + r"\usepackage{palatino}",
    "t1-bitmap": _T1 + r"\pdfmapfile{}",  # Type 3 fonts, as in older papers
}
_URL = r"\usepackage[hyphens]{url}"
_LETTERS = "".join(rf"\do\{letter}" for letter in "abcdefghijklmnopqrstuvwxyz0123456789")
URL_STYLES = {
    "hyperref": _URL + r"\usepackage[colorlinks]{hyperref}",
    "hyperref-roman": _URL + r"\usepackage[hidelinks]{hyperref}\urlstyle{same}",
    "url": r"\usepackage{url}",
    "url-roman": _URL + r"\urlstyle{same}",
    "stretched": _URL + r"\Urlmuskip=0mu plus 3mu",  # as biblatex does
    "anywhere": _URL + rf"\makeatletter\g@addto@macro\UrlBreaks{{{_LETTERS}}}\makeatother",  # as xurl does
    "typed": "",  # with no package, so that words of a URL are hyphenated
}
_DOCUMENT = r"""\documentclass[%(options)s]{article}
%(preamble)s
\usepackage[a4paper,textwidth=%(width)dmm,textheight=%(height)dmm]{geometry}
\usepackage{fancyhdr}\pagestyle{fancy}\fancyhf{}
\lhead{\small Field Notes 12 (2020)}\rhead{\small %(home)s}\cfoot{\small Page \thepage}
\sloppy\begin{document}
%(body)s
\begin{thebibliography}{99}\small %(ragged)s
%(references)s
\end{thebibliography}\end{document}
"""


def set_with_tex(paper: Paper, font: str, url_style: str, columns: int, rng: Random) -> bytes:
    tilde = rng.choice((r"\~{}", r"$\sim$", r"\textasciitilde{}"))

    defined: list[str] = []

    def written(passage: Passage) -> str:
        return "".join(map(piece_of, passage))

    def piece_of(piece: str | Cited | Footnote) -> str:
        if isinstance(piece, Footnote):
            return rf"\footnote{{{written(piece.pieces)}}}"
        if isinstance(piece, str):
            return re.sub("[<>]", r"$\g<0>$", piece)
        if url_style == "typed":
            return _typed(piece.url, tilde)
        if url_style.startswith("hyperref"):
            return r"\url{" + re.sub("[%#]", r"\\\g<0>", piece.url) + "}"
        # Defined beforehand, because inside a footnote this \url cannot read % and #, even escaped.
        name = "\\cited" + "".join(chr(ord("a") + int(digit)) for digit in str(len(defined)))
        defined.append(rf"\urldef{name}\url{{{piece.url}}}")
        return name + "{}"

    body = "\n\n".join(map(written, paper.paragraphs))
    references = "\n".join(rf"\bibitem{{r{n}}} {written(each)}" for n, each in enumerate(paper.references))
    source = _DOCUMENT % {
        "options": "twocolumn" if columns == 2 else "onecolumn",
        "preamble": FONTS[font] + URL_STYLES[url_style],
        "width": rng.randint(160, 180) if columns == 2 else rng.randint(115, 150),
        "height": rng.randint(110, 200),
        "home": paper.home,
        "body": "\n".join([*defined, body]),
        "ragged": rng.choice(("", "", r"\raggedright")),
        "references": references,
    }
    with TemporaryDirectory() as folder:
        Path(folder, "paper.tex").write_text(source)
        subprocess.run(["pdflatex", "-interaction=batchmode", "paper"], cwd=folder, check=True, capture_output=True)
        return Path(folder, "paper.pdf").read_bytes()


def _typed(url: str, tilde: str) -> str:
    escaped = re.sub("[_%#&]", r"\\\g<0>", url).replace("--", "-{}-")
    return re.sub("(?<!:)/", r"/\\hspace{0pt}", escaped).replace("~", tilde)
