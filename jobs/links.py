"""The links job: papers in; the URLs that they reference, and statistics of them, out."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from gleanery.jobs.corpus import KEYS, Corpus, Extractor
from gleanery.jobs.frame_corpus import FrameCorpus
from gleanery.jobs.frames import Keep, cached, map_rows
from gleanery.jobs.link_stats import measure
from gleanery.jobs.metadata import with_earlier_details, with_listed_details
from gleanery.schemas.links import BREAKDOWNS, FILES, FINDINGS, LINKED_PAPERS, MEASURED, PAPERS, STATS, WHOLE
from gleanery.udfs.categories import Categories, load_categories
from gleanery.udfs.documents.paper import linked_paper
from gleanery.udfs.documents.read import FileReader
from gleanery.udfs.item import Kind
from gleanery.udfs.location import location
from gleanery.udfs.pdf.links import Method


@dataclass(frozen=True)
class LinkSettings:
    method: Method = "default"
    identifiers: bool = False
    categories: Categories = field(default_factory=load_categories)


class LinkTables(NamedTuple):
    links: DataFrame
    papers: DataFrame
    stats: DataFrame
    breakdowns: DataFrame
    errors: DataFrame


def extract_links(
    documents: DataFrame, *, method: Method = "default", identifiers: bool = False, categories: str | None = None
) -> LinkTables:
    """The tables of `gleanery links` for a frame of `collection`, `doc_id` and `content`.

    Its columns `year`, `subject`, `title` and `doi`, where it has them, describe the papers. `categories` is the path
    of a categories file. Nothing is parsed until a table is used, and then all tables share one cached pass.
    """
    settings = LinkSettings(method, identifiers, load_categories(categories and location(categories)))
    return find_links(FrameCorpus.of(documents, Kind.DOCUMENTS), settings)


def find_links(
    corpus: Corpus,
    settings: LinkSettings,
    metadata: DataFrame | None = None,
    earlier_papers: DataFrame | None = None,
    keep: Keep = cached,
) -> LinkTables:
    """Parse each file once, then describe, label and count. `metadata` has the columns of METADATA."""
    reader = FileReader(settings.method, settings.identifiers, corpus.limits)
    files = corpus.extract(Extractor(reader.version, FINDINGS, reader))
    unused = None
    if metadata is not None:
        files, unused = with_listed_details(keep(FILES, files), metadata)
    if earlier_papers is not None:
        files = with_earlier_details(files, earlier_papers)
    tables = _tables(_linked_papers(files, settings.categories), keep)
    return tables if unused is None else tables._replace(errors=tables.errors.union(unused))


def _linked_papers(files: DataFrame, categories: Categories) -> DataFrame:
    """Several formats of one paper are one document."""

    def link(rows: Iterator[dict[str, Any]]) -> Iterator[dict[str, Any]]:
        return (linked_paper(list(paper), categories) for _, paper in groupby(rows, itemgetter(*KEYS)))

    return map_rows(files.drop("fetched_at").repartition(*KEYS).sortWithinPartitions(*KEYS), link, LINKED_PAPERS)


def _tables(linked_papers: DataFrame, keep: Keep) -> LinkTables:
    papers = keep(LINKED_PAPERS, linked_papers)
    measured, is_whole = keep(MEASURED, measure(papers)), F.col("dimension") == WHOLE
    return LinkTables(
        links=papers.select(F.inline("rows")),
        papers=papers.select(*PAPERS.columns),
        stats=measured.where(is_whole).select(*STATS.columns),
        breakdowns=measured.where(~is_whole).select(*BREAKDOWNS.columns),
        errors=papers.select(F.inline("errors")),
    )


if __name__ == "__main__":
    from gleanery.cli import main

    main("links")
