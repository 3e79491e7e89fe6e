"""The dictionaries as induction uses them: codes to join on, and a small sample that shows what values look like."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import pyarrow as pa
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from gleanery.jobs.frames import spark_schema
from gleanery.schemas.induction import LEXICON
from gleanery.udfs.values.keys import entry_codes
from gleanery.udfs.wrappers.target import Known

# Shows a trait that one value in three hundred has. Up to this many, Spark ranks rows without sorting them all.
SAMPLED_ENTRIES = 1000
# An entry's start is enough to show its shape.
SAMPLED_LENGTH = 300


def lexicon_of(dictionaries: DataFrame) -> DataFrame:
    """One row an attribute and code."""
    entries = dictionaries.where("kept").select("attribute", "value")
    return entries.mapInArrow(_codes, spark_schema(LEXICON)).distinct()


def describe(dictionaries: DataFrame, labels: Mapping[str, Sequence[str]]) -> tuple[Known, ...]:
    """Each attribute's labels, and its dictionary's size and sample. No more of a dictionary reaches the driver."""
    entries = dictionaries.where("kept").select("attribute", "value")
    order = Window.partitionBy("attribute").orderBy(F.xxhash64("value"), "value")
    sample = entries.withColumn("place", F.row_number().over(order)).where(F.col("place") <= SAMPLED_ENTRIES)
    sizes = entries.groupBy("attribute").agg(F.count("*").alias("size"))
    rows = sample.select("attribute", F.substring("value", 1, SAMPLED_LENGTH).alias("value"))
    both = rows.unionByName(sizes, allowMissingColumns=True)
    summary = both.groupBy("attribute").agg(F.sort_array(F.collect_list("value")), F.max("size"))
    found = {attribute: (tuple(values), size) for attribute, values, size in summary.collect()}
    return tuple(Known(name, (name, *own), *found.get(name, ((), 0))) for name, own in labels.items())


def _codes(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        entries = zip(*batch.to_pydict().values(), strict=True)
        yield from LEXICON.batches((attribute, code) for attribute, value in entries for code in entry_codes(value))
