"""The paper's Table 1 and its breakdowns, for all links and for web references, from one aggregation."""

from typing import NamedTuple

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from gleanery.jobs.frames import conform
from gleanery.schemas.links import ALL, BREAKDOWNS, NAMESAKE_SUFFIX, STATS, Dimension, Status

# More than a report shows, and few enough that the table stays a summary.
TOP_DOMAINS = 100
# As many as fit a cell of Table 1. `breakdowns` has them all.
TOP_SUBJECTS = 5

# The dimension that has the whole collection as its one value.
_WHOLE = "whole"


class Statistics(NamedTuple):
    stats: DataFrame
    breakdowns: DataFrame


def measure(linked_papers: DataFrame) -> DataFrame:
    """The counts for each collection and `all`, as a whole and by each value of each dimension."""
    counts = _count(_cells(linked_papers))
    return _top_domains_only(counts.repartition("collection"))


def statistics(measured: DataFrame) -> Statistics:
    """Both tables. Each reads `measured`, which is worth keeping in memory."""
    rated = _with_ratios(_with_collection_totals(measured))
    wholes = _with_subjects(rated).where(F.col("dimension") == _WHOLE)
    return Statistics(conform(wholes, STATS), conform(rated.where(F.col("dimension") != _WHOLE), BREAKDOWNS))


def collection_label(collection: Column) -> Column:
    """A collection's name in statistics, where `all` is taken."""
    is_namesake = F.replace(collection, F.lit(NAMESAKE_SUFFIX), F.lit("")) == ALL
    return F.when(is_namesake, F.concat(collection, F.lit(NAMESAKE_SUFFIX))).otherwise(collection)


def _cells(papers: DataFrame) -> DataFrame:
    """Each link, and each paper without one, once for every row of statistics that it counts in."""
    mentions = papers.select(
        "collection",
        "year",
        "subject",
        F.struct("collection", "doc_id").alias("document"),
        ((F.col("status") == Status.READ.value) | (F.col("links") > 0)).alias("counted"),
        F.posexplode_outer("rows").alias("position", "link"),
    )
    cells = mentions.select("*", F.inline(_dimensions())).where(~_of_links() | F.col("value").isNotNull())
    return cells.select(
        F.explode(F.array(collection_label(F.col("collection")), F.lit(ALL))).alias("collection"),
        *("dimension", "value", "document", "year", "counted", "link.url", "link.web_reference"),
        (F.coalesce("position", F.lit(0)) == 0).alias("opens_document"),
    )


def _dimensions() -> Column:
    def cell(dimension: str, value: Column) -> Column:
        return F.struct(F.lit(str(dimension)).alias("dimension"), value.cast("string").alias("value"))

    single = F.array(
        cell(_WHOLE, F.lit(None)),
        cell(Dimension.YEAR, F.col("year")),
        cell(Dimension.SUBJECT, F.col("subject")),
        cell(Dimension.CATEGORY, F.col("link.category")),
        cell(Dimension.DOMAIN, F.col("link.domain")),
    )
    repairs = F.array_distinct(F.coalesce("link.repairs", F.array()))
    return F.concat(single, F.transform(repairs, lambda repair: cell(Dimension.REPAIR, repair)))


def _of_links() -> Column:
    """Whether the dimension divides links. The others divide documents."""
    return F.col("dimension").isin(Dimension.CATEGORY.value, Dimension.DOMAIN.value, Dimension.REPAIR.value)


def _count(cells: DataFrame) -> DataFrame:
    url, document, web = F.col("url"), F.col("document"), F.col("web_reference")
    counted, opens = F.col("counted"), F.col("opens_document")
    return cells.groupBy("collection", "dimension", "value").agg(
        F.count_if(opens & counted).alias("documents"),
        F.count_if(opens & ~counted).alias("unread_documents"),
        F.count_distinct(F.when(url.isNotNull(), document)).alias("documents_with_links"),
        F.count(url).alias("links"),
        F.count_distinct(url).alias("distinct_urls"),
        F.count_distinct(F.when(web, document)).alias("documents_with_web_references"),
        F.count_if(web).alias("web_references"),
        F.count_distinct(F.when(web, url)).alias("distinct_web_references"),
        F.min(F.when(counted, F.col("year"))).alias("first_year"),
        F.max(F.when(counted, F.col("year"))).alias("last_year"),
    )


def _top_domains_only(counts: DataFrame) -> DataFrame:
    """Keep the domains that most documents link to, and those that most cite as web references."""

    def rank(documents: str, links: str) -> Column:
        order = Window.partitionBy("collection", "dimension").orderBy(F.desc(documents), F.desc(links), "value")
        return F.row_number().over(order)

    best = F.least(rank("documents_with_links", "links"), rank("documents_with_web_references", "web_references"))
    ranked = counts.withColumn("rank", best)
    return ranked.where((F.col("dimension") != Dimension.DOMAIN.value) | (F.col("rank") <= TOP_DOMAINS)).drop("rank")


def _with_collection_totals(counts: DataFrame) -> DataFrame:
    """A category's share is of all the collection's documents, not of those that have it."""

    def total(name: str) -> Column:
        whole = F.max(F.when(F.col("dimension") == _WHOLE, F.col(name))).over(Window.partitionBy("collection"))
        return F.when(_of_links(), whole).otherwise(F.col(name))

    return counts.withColumns({name: total(name) for name in ("documents", "unread_documents")})


def _with_ratios(counts: DataFrame) -> DataFrame:
    numerators = {
        "share_with_links": "documents_with_links",
        "links_per_document": "links",
        "share_with_web_references": "documents_with_web_references",
        "web_references_per_document": "web_references",
    }
    return counts.withColumns({ratio: F.try_divide(count, "documents") for ratio, count in numerators.items()})


def _with_subjects(counts: DataFrame) -> DataFrame:
    is_subject = (F.col("dimension") == Dimension.SUBJECT.value) & F.col("value").isNotNull() & (F.col("documents") > 0)
    entry = F.when(is_subject, F.struct((-F.col("documents")).alias("rarity"), "value"))
    commonest = F.slice(F.sort_array(F.collect_list(entry).over(Window.partitionBy("collection"))), 1, TOP_SUBJECTS)
    return counts.withColumn("subjects", commonest.getField("value"))
