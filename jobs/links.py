"""The links job: papers in; the URLs that they reference, and statistics of them, out."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from gleanery.jobs.corpus import Corpus, Extractor, failures
from gleanery.jobs.frames import conform, map_rows
from gleanery.jobs.link_stats import measure, statistics
from gleanery.jobs.metadata import claims, metadata_errors
from gleanery.schemas.links import FINDINGS, LINKED_PAPERS, LINKS, PAPERS
from gleanery.udfs.categories import Categories, load_categories
from gleanery.udfs.documents.details import Details
from gleanery.udfs.documents.paper import linked_paper
from gleanery.udfs.documents.read import FileReader
from gleanery.udfs.pdf.links import Method
from gleanery.udfs.urls.link import TextLayer

STAGE = "links"

_TEXT_LAYER_MESSAGES = {
    TextLayer.MISSING: "It has no text, as with a scan, so its printed links are unknown; run OCR on it.",
    TextLayer.UNREADABLE: "Its text layer is garbled, so its printed links are unknown; run OCR on it.",
}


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


def find_links(corpus: Corpus, settings: LinkSettings, metadata: DataFrame | None = None) -> LinkTables:
    """Parse each file once, then describe, label and count. `metadata` has the columns of METADATA."""
    reader = FileReader(settings.method, settings.identifiers, corpus.limits)
    outcomes = corpus.extract(Extractor(reader.version, FINDINGS, reader)).persist()
    documents, errors = _documents(outcomes), failures(_with_shortcomings(outcomes), STAGE)
    if metadata is not None:
        claimed = claims(outcomes, metadata).persist()
        listed = claimed.where("chosen").select("group", "id", "details")
        documents = documents.join(listed.hint("shuffle_hash"), ["group", "id"], "left")
        errors = errors.union(metadata_errors(metadata, claimed))
    papers = _linked_papers(documents, settings.categories).persist()
    stats, breakdowns = statistics(measure(papers).persist())
    return LinkTables(
        conform(papers.select(F.inline("rows")), LINKS), conform(papers, PAPERS), stats, breakdowns, errors
    )


def _documents(outcomes: DataFrame) -> DataFrame:
    """Several formats of one paper are one document."""
    file = F.struct(*outcomes.drop("fetched_at").columns)
    return outcomes.groupBy("group", "id").agg(F.collect_list(file).alias("files"))


def _linked_papers(documents: DataFrame, categories: Categories) -> DataFrame:
    def link(rows: Iterator[dict[str, Any]]) -> Iterator[dict[str, Any]]:
        return (linked_paper(row["files"], Details(**row.get("details") or {}), categories) for row in rows)

    return map_rows(documents, link, LINKED_PAPERS)


def _with_shortcomings(outcomes: DataFrame) -> DataFrame:
    """A file that opened, but not all of whose text could be read, is reported too. The links that it gave stay."""
    no_text = F.coalesce(
        *(F.when(F.col("text_layer") == layer.value, message) for layer, message in _TEXT_LAYER_MESSAGES.items())
    )
    failed_pages = F.when(
        F.size("failed_pages") > 0,
        F.format_string(
            "%d of its pages could not be read, from page %d.", F.size("failed_pages"), F.get("failed_pages", 0)
        ),
    )
    kind = F.when(no_text.isNotNull(), "no_text").when(failed_pages.isNotNull(), "damaged_pages")
    return outcomes.withColumns(
        {"kind": F.coalesce("kind", kind), "message": F.coalesce("message", no_text, failed_pages)}
    )


if __name__ == "__main__":
    from gleanery.cli import main

    main("links")
