"""Checking URLs on a cluster, so that no host is ever asked by two tasks at once.

Domains are dealt into lanes, and each lane is one task's. A task follows redirects as far as its own hosts go. A walk
that reaches another lane's host waits for the next round, when it is shuffled there. Rounds never overlap, and there
are at most `MAX_CROSSINGS` + 2, however many URLs there are. With one lane there is one round.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from math import ceil
from typing import Any, NamedTuple

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from gleanery.jobs.frames import map_rows
from gleanery.jobs.journal import Journal, Writer
from gleanery.schemas.audit import CHECKS
from gleanery.schemas.links import TEXTS
from gleanery.schemas.table import COUNT, FLAG, INTEGER, NUMBER, TEXT, Row, table
from gleanery.udfs.audit.client import OPEN_HOSTS
from gleanery.udfs.audit.lane import Lane
from gleanery.udfs.audit.settings import Requests
from gleanery.udfs.audit.walk import Walk, domain_hash
from gleanery.udfs.faults import RunError

# A task holds its walks in memory, and gets through this many in about half an hour.
LANE_URLS = 100_000
# HEAD, then GET for a page or a failure.
REQUESTS_PER_URL = 2
# With no answer from anywhere, so many failed hosts are an outage. Fewer are left unknown.
SILENT_HOSTS = 5

_WALKS = table(
    "walks",
    url=TEXT,
    earlier_reason=TEXT,
    chain=TEXTS,
    crossings=INTEGER,
    robots_chain=TEXTS,
    allowed=FLAG,
    may_probe=FLAG,
    crawl_delay=NUMBER,
    host=TEXT,
    domain_hash=COUNT,
)
# What a round leaves: the unfinished walks, and for each task one row of counts, with no URL.
_ROUND = table("round", **_WALKS.types, answers=COUNT, silent_hosts=COUNT, outages=COUNT, unfinished=COUNT)


class Workload(NamedTuple):
    urls: int
    hosts: int
    busiest: int  # the URLs of the host that has most

    def lanes(self, asked: int | None) -> int:
        return asked or max(ceil(self.urls / LANE_URLS), 1)

    def seconds(self, host_rate: float, lanes: int) -> float:
        """With hosts that answer at once, and no redirects."""
        turns = max(self.busiest, self.urls / (lanes * OPEN_HOSTS))
        return turns * REQUESTS_PER_URL * 60 / host_rate


def start_walks(due: DataFrame) -> DataFrame:
    """A walk for each `url`, which also has its `earlier_reason`."""
    return map_rows(due.select("url", "earlier_reason"), lambda rows: (Walk(**row).row() for row in rows), _WALKS)


def workload(walks: DataFrame) -> Workload:
    by_host = walks.groupBy("host").agg(F.count("url").alias("urls"))
    [totals] = by_host.agg(F.sum("urls"), F.count("host"), F.max("urls")).collect()
    return Workload(*(total or 0 for total in totals))


def check_live(walks: DataFrame, requests: Requests, lanes: int, journal: Journal) -> None:
    """Take every walk to its end, and save it in `CHECKS`. Raises RunError if our own network seems to be down."""
    answers = 0
    while True:
        task = _Task(requests, lanes, journal.writer(CHECKS), network_proven=answers > 0)
        # Spark hashes lanes to partitions, so spare partitions keep most lanes apart.
        dealt = walks.repartition(2 * lanes - 1, F.pmod("domain_hash", F.lit(lanes)))
        left = journal.hold(_ROUND, map_rows(dealt, task, _ROUND))
        counts = left.where(F.col("url").isNull()).collect()
        answers += sum(row.answers for row in counts)
        silent_hosts = sum(row.silent_hosts for row in counts)
        if any(row.outages for row in counts) or (not answers and silent_hosts >= SILENT_HOSTS):
            raise RunError(
                f"{silent_hosts:,} hosts in a row could not be reached, so this machine's own network or DNS seems to "
                "be down. None of them was recorded as dead, and earlier answers are saved. Run again when it is "
                "back, or with --no-live to ask only the archive."
            )
        if not answers or not any(row.unfinished for row in counts):
            return
        walks = left.where(F.col("url").isNotNull())


@dataclass(frozen=True)
class _Task:
    requests: Requests
    lanes: int
    open_writer: Callable[[], AbstractContextManager[Writer]]
    network_proven: bool

    def __call__(self, rows: Iterable[dict[str, Any]]) -> Iterator[Row]:
        walks = [Walk.from_row(row) for row in rows]
        owned = {self._lane_of(walk.host) for walk in walks}
        with self.open_writer() as writer:
            lane = Lane(self.requests, lambda host: self._lane_of(host) in owned, writer.add, self.network_proven)
            tally = lane.check(walks)
        yield from (walk.row() for walk in tally.unfinished)
        yield {
            "answers": tally.answers,
            "silent_hosts": tally.silent_hosts,
            "outages": int(tally.outage),
            "unfinished": len(tally.unfinished),
        }

    def _lane_of(self, host: str) -> int:
        return domain_hash(host) % self.lanes
