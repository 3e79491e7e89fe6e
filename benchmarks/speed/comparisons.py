"""Each comparison, with its target."""

import shutil
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import chain
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.speed.corpora import Page, Site, full_sites, write_papers, write_parquet, write_warcs
from benchmarks.speed.stopwatch import Cost, baseline, gleanery, spark_jobs

# Short runs vary by a second or more, so they are repeated.
REPEATS = 3


class Figure(NamedTuple):
    measure: str
    ours: float
    theirs: float
    unit: str
    least: float = 0
    most: float = float("inf")

    @property
    def is_met(self) -> bool:
        return self.least <= self.ours / self.theirs <= self.most

    def __str__(self) -> str:
        target = "=" if self.least == self.most else "≥" if self.least else "≤"
        cells = [self.measure, *(f"{figure:,.1f} {self.unit}" for figure in (self.ours, self.theirs))]
        cells += [f"{self.ours / self.theirs:.2f}", f"{target} {self.least or self.most:g}"]
        return f"| {' | '.join(cells)} | {'met' if self.is_met else 'missed'} |"


class Bench:
    def __init__(self, data: Path, folder: Path) -> None:
        self.data, self.folder, self.sites = data, folder, full_sites(data)

    @cached_property
    def spark_start(self) -> float:
        return _typical(lambda: baseline("spark", self.folder / "bare"))

    def links(self) -> Iterator[Figure]:
        small, large = self.folder / "papers-1", self.folder / "papers-10"
        more = write_papers(self.data, large, copies=10) - write_papers(self.data, small)
        ours = gleanery("links", small), gleanery("links", large)
        for name, least in (("pdfium", 0.75), ("pdftohtml", 1.7)):
            theirs = baseline(name, small), baseline(name, large)
            yield Figure(f"links, against {name}", _rate(more, *ours), _rate(more, *theirs), "documents/s", least)
        yield from _growth("documents", *ours)

    def records(self) -> Iterator[Figure]:
        learning, wrappers = 0.0, self.folder / "wrappers"
        for concept in sorted({site.concept for site in self.sites}):
            files, out = (
                [site.file for site in self.sites if site.concept == concept],
                self.folder / concept.parent.name,
            )
            learning += gleanery("records", *files, "--concept", concept, out=out).seconds - self.spark_start
            shutil.copytree(out / "wrappers", wrappers, dirs_exist_ok=True)
        small, large = (
            write_parquet(self.folder / f"sites-{copies}", (site.repeated(site.pages * copies) for site in self.sites))
            for copies in (1, 4)
        )
        theirs = baseline("lxml", small), baseline("lxml", large)
        ours = (gleanery("records", corpus, "--wrappers", wrappers) for corpus in (small, large))
        more = 3 * sum(site.pages for site in self.sites)
        yield Figure("applying wrappers, against lxml", _rate(more, *ours), _rate(more, *theirs), "pages/s", 0.6)
        yield Figure("learning and applying less Spark's start, against lxml", learning, theirs[0].seconds, "s", most=6)

    def start(self) -> Iterator[Figure]:
        site, papers = self.sites[0], self.folder / "papers-few"
        write_papers(self.data, papers, documents=10)
        pages = write_parquet(self.folder / "pages-few", [site.repeated(10)])
        links = _typical(lambda: gleanery("links", papers))
        records = _typical(lambda: gleanery("records", pages, "--concept", site.concept))
        yield Figure("links on ten documents, against bare Spark", links, self.spark_start, "s", most=1.5)
        yield Figure("records on ten pages, against bare Spark", records, self.spark_start, "s", most=2.5)

    def growth(self) -> Iterator[Figure]:
        site = self.sites[0]
        by_pages = (self._corpus(f"pages-{pages}", site, [pages]) for pages in (2_000, 20_000))
        yield from _growth("pages", *(gleanery("records", corpus, "--concept", site.concept) for corpus in by_pages))
        by_sites = (self._corpus(f"thirties-{sites}", site, [30] * sites) for sites in (30, 300))
        yield from _growth("sites", *(gleanery("records", corpus, "--concept", site.concept) for corpus in by_sites))

    def jobs(self) -> Iterator[Figure]:
        site = self.sites[0]
        corpora = (self._corpus(f"thirties-{sites}", site, [30] * sites) for sites in (1_000, 10))
        many, few = (spark_jobs("records", corpus, "--concept", site.concept) for corpus in corpora)
        yield Figure("1,000 sites, against 10", many, few, "Spark jobs", 1, 1)

    def skew(self) -> Iterator[Figure]:
        site = self.sites[0]

        def seconds(corpus: Path) -> float:
            return gleanery("records", corpus, "--concept", site.concept).seconds

        def even() -> list[Iterator[Page]]:
            return [site.repeated(1_000, f"site{number}") for number in range(10)]

        parquet = seconds(write_parquet(self.folder / "even", even()))
        lopsided = seconds(self._corpus("lopsided", site, [9_001] + [111] * 9))
        yield Figure("one site with 90% of the pages, against even sites", lopsided, parquet, "s", most=1.3)
        one_parquet = seconds(write_parquet(self.folder / "one", [chain(*even())]))
        yield Figure("one Parquet file, against ten", one_parquet, parquet, "s", most=1.3)
        one_warc = seconds(write_warcs(self.folder / "one-warc", [chain(*even())]))
        yield Figure(
            "one WARC, against ten", one_warc, seconds(write_warcs(self.folder / "warcs", even())), "s", most=1.3
        )

    def _corpus(self, name: str, site: Site, sizes: list[int]) -> Path:
        return write_parquet(self.folder / name, (site.repeated(size, f"site{n}") for n, size in enumerate(sizes)))


def _typical(run: Callable[[], Cost]) -> float:
    return median(run().seconds for _ in range(REPEATS))


def _rate(items: int, small: Cost, large: Cost) -> float:
    """From the difference between two sizes, so that fixed costs drop out."""
    return items / (large.seconds - small.seconds)


def _growth(what: str, small: Cost, large: Cost) -> Iterator[Figure]:
    yield Figure(f"ten times the {what}: time", large.seconds, small.seconds, "s", most=11)
    yield Figure(f"ten times the {what}: peak memory", large.memory >> 20, small.memory >> 20, "MB", most=1.3)
