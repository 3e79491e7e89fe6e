"""What one URL answers, with no redirect followed. Every request here goes to that URL's own host."""

from dataclasses import dataclass, field

from cachetools import TTLCache

from gleanery.udfs.audit import disguises
from gleanery.udfs.audit.client import OPEN_HOSTS, Answer
from gleanery.udfs.audit.disguises import MAX_PAGE_BYTES, PROBE_PATH, Page
from gleanery.udfs.audit.polite import PoliteClient, dismisses
from gleanery.udfs.audit.reasons import NETWORK_FAILURES, NoAnswerError, Reason
from gleanery.udfs.audit.robots import MAX_ROBOTS_BYTES, NO_RULES, Rules, read_rules
from gleanery.udfs.audit.target import Target, parse_url

# RFC 9309 lets a robots.txt be trusted for a day.
REMEMBERED_SECONDS = 24 * 3600
# A host's URLs are visited together, so little more than the open hosts need be remembered.
REMEMBERED_SITES = 10 * OPEN_HOSTS
# Many redirects end at one page, which is asked once. This many visits take some tens of megabytes.
REMEMBERED_VISITS = 100_000


@dataclass(frozen=True, slots=True)
class Visit:
    reason: Reason | None  # None for a redirect that is to be followed
    status: int | None = None
    location: str | None = None


@dataclass(frozen=True)
class _Probe:
    """How a site answers for a page that it does not have, if not with an error."""

    location: str | None = None
    page: Page = field(default_factory=Page)


class Visitor:
    def __init__(self, client: PoliteClient) -> None:
        self._client = client
        self._robots = TTLCache[Target, Rules | Reason | Target](REMEMBERED_SITES, REMEMBERED_SECONDS)
        self._probes = TTLCache[Target, _Probe](REMEMBERED_SITES, REMEMBERED_SECONDS)
        self._visits = TTLCache[Target, Visit](REMEMBERED_VISITS, REMEMBERED_SECONDS)

    async def robots(self, target: Target) -> Rules | Reason | Target:
        """The rules at this address, or why they are not to be had, or where they have moved."""
        if (found := self._robots.get(target)) is None:
            try:
                answer = await self._client.get(target, MAX_ROBOTS_BYTES)
                found = _moved_rules(answer.location, target) if answer.location else read_rules(answer)
            except NoAnswerError as failure:
                found = failure.reason
            self._robots[target] = found
        return found

    async def visit(self, target: Target, may_probe: bool, crawl_delay: float) -> Visit:
        if (visit := self._visits.get(target)) is None:
            self._client.slow_down(target, crawl_delay)
            try:
                visit = await self._judge(target, await self._ask(target), may_probe)
            except NoAnswerError as failure:
                visit = Visit(failure.reason)
            self._visits[target] = visit
        return visit

    async def _ask(self, target: Target) -> Answer:
        """HEAD settles a redirect or a file. Servers get it wrong too often to believe a failure, or a page unread."""
        try:
            answer = await self._client.head(target)
        except NoAnswerError as failure:
            if failure.reason not in {*NETWORK_FAILURES, Reason.BAD_ANSWER}:
                raise
        else:
            if answer.location or dismisses(answer) or (answer.reason is Reason.ANSWERED and not answer.may_be_html):
                return answer
        return await self._client.get(target, MAX_PAGE_BYTES)

    async def _judge(self, target: Target, answer: Answer, may_probe: bool) -> Visit:
        may_probe = may_probe and not disguises.has_home_path(target)
        if answer.location is None:
            return Visit(await self._judge_page(target, answer, may_probe), answer.status)
        if (location := _absolute(answer.location, target)) is None:
            return Visit(Reason.BAD_ANSWER, answer.status)
        return Visit(await self._judge_redirect(target, location, may_probe), answer.status, location)

    async def _judge_page(self, target: Target, answer: Answer, may_probe: bool) -> Reason:
        if answer.reason not in (Reason.ANSWERED, Reason.SERVER_ERROR):
            return answer.reason
        page = disguises.read_page(answer)
        if disguises.is_bot_wall(page):
            return Reason.WALL
        if answer.reason is Reason.SERVER_ERROR:
            return answer.reason
        if disguises.says_missing(page):
            return Reason.SOFT_404
        comparable = may_probe and disguises.is_distinctive(page) and not disguises.is_gate(target)
        if comparable and disguises.looks_like(page, target, (await self._probe(target)).page):
            return Reason.SOFT_404
        return Reason.ANSWERED

    async def _judge_redirect(self, target: Target, location: str, may_probe: bool) -> Reason | None:
        try:
            destination = Target.of(location)
        except NoAnswerError as refusal:
            return refusal.reason
        if disguises.sends_home(target, destination):
            return Reason.HOME_REDIRECT
        keeps_path = target.path.strip("/").lower() in destination.url.lower()
        if not may_probe or keeps_path or disguises.is_gate(destination):
            return None
        if location != (await self._probe(target)).location:
            return None
        return Reason.HOME_REDIRECT if disguises.is_home(destination) else Reason.SOFT_404

    async def _probe(self, site: Target) -> _Probe:
        target = site.at(PROBE_PATH)
        if (probe := self._probes.get(target)) is None:
            try:
                probe = _read_probe(await self._client.get(target, MAX_PAGE_BYTES), target)
            except NoAnswerError:
                probe = _Probe()
            self._probes[target] = probe
        return probe


def _read_probe(answer: Answer, target: Target) -> _Probe:
    if answer.location:
        return _Probe(location=_absolute(answer.location, target))
    return _Probe(page=disguises.read_page(answer)) if answer.reason is Reason.ANSWERED else _Probe()


def _absolute(location: str, base: Target) -> str | None:
    try:
        return parse_url(location, base.url).href
    except NoAnswerError:
        return None


def _moved_rules(location: str, base: Target) -> Target | Rules:
    try:
        return Target.of(location, base.url)
    except NoAnswerError:
        return NO_RULES
