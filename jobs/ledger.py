"""Which entries of the sources are items, and which items of earlier runs are kept. No content is involved."""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from gleanery.jobs.frames import hashed
from gleanery.schemas.corpus import Standing
from gleanery.schemas.state import Outcome

KEY = ("group", "id", "format")
# Failures of a path rather than of content. Once it is mended, no row of the listing would clear them.
_OF_A_PATH = ("unreadable", "bad_name")


def settle(inventory: DataFrame, earlier: DataFrame | None, listed: DataFrame, prune: bool) -> DataFrame:
    """The inventory and the history together, each row with its `standing` and `outcome`.

    `listed` is the listing of the files that were read whole: what they do not hold now is no history.
    """
    entries = inventory.withColumnsRenamed({"part": "inventory_part"}).withColumn("file", F.col("piece.path"))
    if earlier is None:
        return _settle_clashes(entries.withColumn("standing", F.lit(Standing.NEW.value)))
    entries = _mark_known(entries, earlier)
    if not prune:
        entries = entries.unionByName(_history(earlier, entries, listed), allowMissingColumns=True)
    return _settle_clashes(entries)


def is_gone() -> Column:
    return F.col("standing") == Standing.GONE.value


def is_item() -> Column:
    """Whether a settled row stands for its key, whatever came of parsing it."""
    return F.col("digest").isNotNull()


def _mark_known(entries: DataFrame, earlier: DataFrame) -> DataFrame:
    known = earlier.where(is_item()).select(*KEY, "digest", F.lit(Standing.KNOWN.value).alias("standing"))
    return entries.join(known, [*KEY, "digest"], "left").fillna(Standing.NEW.value, ["standing"])


def _history(earlier: DataFrame, entries: DataFrame, listed: DataFrame) -> DataFrame:
    """The earlier rows on which the sources no longer have a say."""
    unread = entries.where(F.col("valid_for").isNotNull())
    items = (
        earlier.where(is_item())
        # The same bytes give other items now, so an option such as --exclude has changed.
        .join(listed.join(unread, "file_stamp", "left_anti"), "file_stamp", "left_anti")
        # It is still there, and has gone bad.
        .join(entries.where(F.col("failed") & F.col("valid_for").isNull()), ["file", "group", "id"], "left_anti")
    )
    failures = (
        earlier.where(~is_item() & (F.col("outcome") == Outcome.FAILED.value))
        .where(~F.col("kind").isin(*_OF_A_PATH))
        .join(listed.select(F.col("piece.path").alias("file")), "file", "left_anti")
        .join(entries.select("group", "id"), ["group", "id"], "left_anti")
    )
    return items.unionByName(failures).withColumn("standing", F.lit(Standing.GONE.value))


def _settle_clashes(entries: DataFrame) -> DataFrame:
    """Of the items with one key the latest capture stands, or else the first in the sources."""
    # Without a time of capture, what the sources hold now outranks history.
    moment = F.coalesce(F.unix_micros("fetched_at"), F.when(~is_gone(), F.lit(2**62)))
    order = [moment.desc_nulls_last(), is_gone(), F.col("file"), F.col("piece.start"), F.col("position")]
    rivals = Window.partitionBy(hashed(*KEY), *KEY).orderBy(*order, "fingerprint")
    so_far = rivals.rowsBetween(Window.unboundedPreceding, Window.currentRow)
    spot = F.struct("fingerprint", "position")
    ranked = entries.select(
        "*",
        (is_item() & (F.row_number().over(rivals) > 1)).alias("lost"),
        F.first(F.struct("digest", "fetched_at", "source_path")).over(so_far).alias("winner"),
        # A task that was retried, or a file that two sources name, puts an entry in the inventory twice.
        (~is_gone() & F.lag(spot).over(rivals).eqNullSafe(spot)).alias("repeated"),
    )
    return _judge(ranked.where(~F.col("repeated") & ~(F.col("lost") & is_gone()))).drop("lost", "winner", "repeated")


def _judge(ranked: DataFrame) -> DataFrame:
    lost = F.col("lost")
    is_copy = lost & (F.col("digest") == F.col("winner.digest"))
    is_older = lost & F.col("fetched_at").isNotNull() & F.col("winner.fetched_at").isNotNull()
    is_clash = lost & ~is_copy & ~is_older
    clash = F.format_string(
        "Another item has the same key, and was read in its place: the one in %s.", "winner.source_path"
    )
    has_failed = is_clash | F.col("failed") | (is_gone() & F.col("kind").isNotNull())
    kind = F.when(is_copy, "duplicate").when(is_older, "earlier_capture").when(is_clash, "clash")
    return ranked.withColumns(
        {
            "outcome": F.when(has_failed, Outcome.FAILED.value)
            .when(lost | ~is_item(), Outcome.SKIPPED.value)
            .otherwise(Outcome.DONE.value),
            "kind": kind.otherwise(F.col("kind")),
            "message": F.when(is_clash, clash).otherwise(F.col("message")),
            "digest": F.when(~lost, F.col("digest")),
        }
    )
