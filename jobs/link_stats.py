"""The paper's Table 1 and its breakdowns, for all links and for web references."""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from gleanery.schemas.links import ALL, NAMESAKE_SUFFIX, WHOLE, Dimension, Status

# More than a report shows, and few enough that the table stays a summary.
TOP_DOMAINS = 100
# As many as fit a cell of Table 1. `breakdowns` has them all.
TOP_SUBJECTS = 5

_CELL = ("collection", "dimension", "value")
_ADDITIVE = (
    "documents",
    "unread_documents",
    "documents_with_links",
    "documents_with_web_references",
    "links",
    "web_references",
)
# These divide a collection's links. The other dimensions divide its documents.
_OF_LINKS = (Dimension.CATEGORY.value, Dimension.DOMAIN.value, Dimension.REPAIR.value)


def measure(linked_papers: DataFrame) -> DataFrame:
    """The rows of MEASURED: for each collection and `all`, as a whole and by each value of each dimension."""
    counts = _count(_count_by_url(_mentions(linked_papers))).repartition("collection")
    return _with_ratios(_with_subjects(_with_collection_totals(_top_domains_only(counts))))


def collection_label(collection: Column) -> Column:
    """A collection's name in statistics, where `all` is taken."""
    is_namesake = F.replace(collection, F.lit(NAMESAKE_SUFFIX), F.lit("")) == ALL
    return F.when(is_namesake, F.concat(collection, F.lit(NAMESAKE_SUFFIX))).otherwise(collection)


def _mentions(papers: DataFrame) -> DataFrame:
    """Each link, and each paper without one, once for every row of statistics that it counts in."""
    counted = (F.col("status") == Status.READ.value) | (F.col("links") > 0)
    tallies = papers.select("collection", "year", counted.alias("counted"), F.inline("tallies"))
    urls = tallies.select("*", F.posexplode_outer("urls").alias("position", "url"))
    return urls.select(
        F.explode(F.array(collection_label(F.col("collection")), F.lit(ALL))).alias("collection"),
        *("dimension", "value", "url", "counted"),
        F.when(F.col("counted"), F.col("year")).alias("year"),
        (F.col("position") < F.col("web_references")).alias("web"),
        # Each document is counted by its first link, which is a web reference if any is.
        (F.coalesce("position", F.lit(0)) == 0).alias("first"),
    )


def _count_by_url(mentions: DataFrame) -> DataFrame:
    """Two plain aggregations, as several `count_distinct` in one would have Spark copy every row for each."""
    first, counted, web = F.col("first"), F.col("counted"), F.col("web")
    return mentions.groupBy(*_CELL, "url").agg(
        F.count_if(first & counted).alias("documents"),
        F.count_if(first & ~counted).alias("unread_documents"),
        F.count_if(first & F.col("url").isNotNull()).alias("documents_with_links"),
        F.count_if(first & web).alias("documents_with_web_references"),
        F.count("url").alias("links"),
        F.count_if(web).alias("web_references"),
        F.min("year").alias("first_year"),
        F.max("year").alias("last_year"),
    )


def _count(by_url: DataFrame) -> DataFrame:
    return by_url.groupBy(*_CELL).agg(
        *(F.sum(name).alias(name) for name in _ADDITIVE),
        F.count("url").alias("distinct_urls"),
        F.count_if(F.col("web_references") > 0).alias("distinct_web_references"),
        F.min("first_year").alias("first_year"),
        F.max("last_year").alias("last_year"),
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
        whole = F.max(F.when(F.col("dimension") == WHOLE, F.col(name))).over(Window.partitionBy("collection"))
        return F.when(F.col("dimension").isin(*_OF_LINKS), whole).otherwise(F.col(name))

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
