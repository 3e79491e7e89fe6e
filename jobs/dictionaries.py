"""Federate the known values of each attribute, and clean them as the paper does."""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from gleanery.jobs.frames import conform
from gleanery.schemas.dictionaries import DICTIONARIES, Reason
from gleanery.udfs.dictionaries.value_types import PATTERNS, SHORT_TEXT_LENGTH, ValueType

# What Python's `str.split` takes for whitespace, so that values are spelt as the text of pages is.
_WHITESPACE = r"[\p{IsWhite_Space}\x1c-\x1f]+"


def build_dictionaries(values: DataFrame, concept: str) -> DataFrame:
    """From rows of (attribute, value, source) to the `dictionaries` table, where a dropped value says why."""
    entries = _federate(values).withColumn("type", type_of(F.col("value")))
    entries = entries.join(F.broadcast(_majority_types(entries)), "attribute", "left")
    fits = F.col("type") == F.col("majority")
    shared = F.count_if(fits).over(Window.partitionBy("value")) > 1
    reason = F.when(~fits, Reason.MINORITY_TYPE.value).when(shared, Reason.SHARED.value)
    judged = entries.withColumn("reason", reason)
    return conform(judged.withColumns({"concept": F.lit(concept), "kept": F.col("reason").isNull()}), DICTIONARIES)


def type_of(value: Column) -> Column:
    """`value_type`, for a column."""
    kind = F.when(F.length(value) > SHORT_TEXT_LENGTH, ValueType.LONG_TEXT.value)
    for name, pattern in PATTERNS.items():
        kind = kind.when(value.rlike(rf"\A{pattern}\z"), name.value)
    return kind.otherwise(ValueType.SHORT_TEXT.value)


def _federate(values: DataFrame) -> DataFrame:
    value = F.trim(F.regexp_replace("value", _WHITESPACE, " "))
    spelt = values.select("attribute", value.alias("value"), "source").where(F.col("value") != "")
    # One shuffle by value serves both this grouping and the search for shared values.
    grouped = spelt.repartition("value").groupBy("attribute", "value")
    return grouped.agg(F.array_join(F.array_sort(F.collect_set("source")), "; ").alias("source"))


def _majority_types(entries: DataFrame) -> DataFrame:
    tallies = [
        F.struct(
            F.count_if(F.col("type") == kind.value).alias("values"),
            F.lit(-rank).alias("precedence"),
            F.lit(kind.value).alias("type"),
        )
        for rank, kind in enumerate(ValueType)
    ]
    return entries.groupBy("attribute").agg(F.greatest(*tallies)["type"].alias("majority"))
