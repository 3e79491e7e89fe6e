"""The dictionaries as induction uses them: codes to join on, and a small sample that shows what values look like."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from gleanery.jobs.frames import Keep, spark_schema
from gleanery.schemas.induction import LEXICON
from gleanery.udfs.values.keys import entry_codes
from gleanery.udfs.wrappers.target import Known

# Shows a trait that one value in three hundred has.
SAMPLED_ENTRIES = 1000
# Drawing this many times as many, on average, falls short once in a billion dictionaries.
SPARE = 1.25
# An entry's start is enough to show its shape.
SAMPLED_LENGTH = 300
# Up to this many, a copy for each executor takes under 100 MB, and saves shuffling all that the pages hold.
BROADCAST_ENTRIES = 500_000


def lexicon_of(dictionaries: DataFrame, attributes: Sequence[Known], keep: Keep) -> DataFrame:
    """One row an attribute and code."""
    entries = dictionaries.where("kept").select("attribute", "value")
    lexicon = keep(LEXICON, entries.mapInArrow(_codes, spark_schema(LEXICON)).distinct())
    return F.broadcast(lexicon) if sum(known.size for known in attributes) <= BROADCAST_ENTRIES else lexicon


def describe(dictionaries: DataFrame, labels: Mapping[str, Sequence[str]]) -> tuple[Known, ...]:
    """Each attribute's labels, and its dictionary's size and sample. No more of a dictionary reaches the driver."""
    entries = dictionaries.where("kept").select("attribute", "value", F.xxhash64("value").alias("lot"))
    sizes = {row["attribute"]: row["count"] for row in entries.groupBy("attribute").count().collect()}
    drawn = defaultdict(list)
    for attribute, _, value in sorted(_first_lots(entries, sizes).collect()):
        drawn[attribute].append(value)
    return tuple(
        Known(name, (name, *own), tuple(sorted(drawn[name][:SAMPLED_ENTRIES])), sizes.get(name, 0))
        for name, own in labels.items()
    )


def _first_lots(entries: DataFrame, sizes: Mapping[str, int]) -> DataFrame:
    """Of each dictionary, a little more than its sample needs. Lots are spread evenly over the 64-bit numbers."""
    is_early = F.lit(False)
    for attribute, size in sizes.items():
        last = (2 * SPARE * SAMPLED_ENTRIES / size - 1) * 2.0**63
        is_early |= (F.col("attribute") == attribute) & (F.col("lot") <= last)
    return entries.where(is_early).select("attribute", "lot", F.substring("value", 1, SAMPLED_LENGTH))


def _codes(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        entries = zip(*batch.to_pydict().values(), strict=True)
        yield from LEXICON.batches((attribute, code) for attribute, value in entries for code in entry_codes(value))
