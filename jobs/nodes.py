"""The (site, page_id, xpath, value) table of every text node."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from gleanery.jobs.corpus import Extractor
from gleanery.schemas.records import PAGE_NODES
from gleanery.udfs.html.nodes import page_nodes

NODE_EXTRACTOR = Extractor("nodes-1", PAGE_NODES, page_nodes)


def nodes_of(outcomes: DataFrame) -> DataFrame:
    """The rows of NODES among the outcomes of `NODE_EXTRACTOR`."""
    return outcomes.select(F.col("group").alias("site"), F.col("id").alias("page_id"), F.inline("nodes"))
