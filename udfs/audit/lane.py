"""One task's share of the checks: the hosts that it alone may ask, many at a time, each by one request at a time."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import xxhash

from gleanery.udfs.audit.client import OPEN_HOSTS, open_client
from gleanery.udfs.audit.outage import OutageWatch
from gleanery.udfs.audit.polite import PoliteClient
from gleanery.udfs.audit.reasons import Reason
from gleanery.udfs.audit.settings import Requests
from gleanery.udfs.audit.visit import Visitor
from gleanery.udfs.audit.walk import Check, Walk, step


@dataclass(frozen=True)
class Tally:
    answers: int
    silent_hosts: int  # those that failed with no answer from anywhere since
    outage: bool
    unfinished: list[Walk]  # for the next round


@dataclass(frozen=True)
class Lane:
    settings: Requests
    owns: Callable[[str], bool]
    save: Callable[[Check], None]
    network_proven: bool = False  # by an answer in an earlier round

    def check(self, walks: Iterable[Walk]) -> Tally:
        """Take each walk to its end, or to a host that another task owns."""
        watch = OutageWatch(self.save, patience=self.settings.timeout)
        unfinished = asyncio.run(self._walk_all(walks, watch))
        for check in watch.finish():
            if watch.answers or self.network_proven:
                self.save(check)
            else:
                # This stands unless another task was answered, in which case the next round tries again.
                self.save(check._replace(live=Reason.UNCONFIRMED.live, reason=Reason.UNCONFIRMED))
                unfinished.append(Walk(check.url))
        return Tally(watch.answers, watch.silent_hosts, watch.outage, unfinished)

    async def _walk_all(self, walks: Iterable[Walk], watch: OutageWatch) -> list[Walk]:
        async with open_client(self.settings) as client:
            polite = PoliteClient(client, self.settings, watch.answered)
            async with asyncio.TaskGroup() as tasks:
                queues = _HostQueues(tasks, Visitor(polite), watch, self.owns)
                for host, waiting in _busiest_first(walks):
                    queues.add(host, waiting)
            if not watch.outage:
                await polite.cool_down()
        return queues.foreign


class _HostQueues:
    """A queue for each host, which one coroutine works through."""

    def __init__(self, tasks: asyncio.TaskGroup, visitor: Visitor, watch: OutageWatch, owns: Callable[[str], bool]):
        self._tasks = tasks
        self._visitor = visitor
        self._watch = watch
        self._owns = owns
        self._queues: dict[str, deque[Walk]] = {}
        self._open = asyncio.Semaphore(OPEN_HOSTS)
        self.foreign: list[Walk] = []

    def add(self, host: str, walks: list[Walk]) -> None:
        if not self._owns(host):
            self.foreign += walks
        elif host in self._queues:
            # Walks under way go first, so that results come steadily and not all at the end.
            self._queues[host].extendleft(walks)
        else:
            self._queues[host] = deque(walks)
            self._tasks.create_task(self._work_through(host))

    async def _work_through(self, host: str) -> None:
        queue = self._queues[host]
        async with self._open:
            while queue and not self._watch.outage:
                walk, began = queue.popleft(), time.monotonic()
                after = await step(walk, self._visitor)
                if isinstance(after, Check):
                    self._watch.ended(walk, after, began)
                else:
                    self.add(after.host, [after])
                # Steps answered from memory never wait, and a long run of them would outlast other hosts' deadlines.
                await asyncio.sleep(0)
            del self._queues[host]


def _busiest_first(walks: Iterable[Walk]) -> list[tuple[str, list[Walk]]]:
    """The busiest host takes longest, so it starts first."""
    by_host: dict[str, list[Walk]] = {}
    for walk in sorted(walks, key=_turn):
        by_host.setdefault(walk.host, []).append(walk)
    return sorted(by_host.items(), key=lambda entry: -len(entry[1]))


def _turn(walk: Walk) -> tuple[bool, int]:
    """URLs never asked go first, and like URLs apart, so that a bad corner of a site does not get the rest given up."""
    return walk.earlier_reason not in (None, Reason.HOST_GIVEN_UP), xxhash.xxh32_intdigest(walk.url.encode())
