"""The typeset test set: one paper for each combination of styles, laid out like the reference papers."""

import csv
from collections.abc import Callable
from itertools import product
from pathlib import Path
from random import Random

from benchmarks.typeset import office, tex
from benchmarks.typeset.addresses import made_up_url
from benchmarks.typeset.papers import made_up_paper

_COLUMNS = (1, 2)
_OFFICE_PAPERS_PER_STYLE = 3


def write_typeset_set(folder: Path, seed: int, next_url: Callable[[Random], str] = made_up_url) -> None:
    """Writes `docs/COLLECTION/NAME.pdf` and `truth.csv`. A collection is one way of setting URLs."""
    rng = Random(seed)
    truth: list[tuple[str, str, str]] = []
    for style, font, columns in product(tex.URL_STYLES, tex.FONTS, _COLUMNS):
        collection, name, paper = f"tex-{style}", f"{style}-{font}-{columns}", made_up_paper(rng, next_url)
        (_made(folder, collection) / f"{name}.pdf").write_bytes(tex.set_with_tex(paper, font, style, columns, rng))
        truth += ((collection, name, url) for url in paper.urls)
    for style in office.URL_STYLES:
        collection, sources = f"office-{style}", {}
        for columns, number in product(_COLUMNS, range(_OFFICE_PAPERS_PER_STYLE)):
            name, paper = f"{style}-{columns}-{number}", made_up_paper(rng, next_url)
            sources[name] = office.office_source(paper, style, columns, rng)
            truth += ((collection, name, url) for url in paper.urls)
        office.set_with_office(sources, _made(folder, collection))
    with (folder / "truth.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("collection", "doc_id", "url"), *truth])


def _made(folder: Path, collection: str) -> Path:
    path = folder / "docs" / collection
    path.mkdir(parents=True, exist_ok=True)
    return path
