"""A URL that a document gives twice: the copy in one piece shows how to spell the broken one."""

from collections.abc import Sequence
from dataclasses import replace

from gleanery.udfs.urls.link import Link, Repair, Source
from gleanery.udfs.urls.spelling import essence


def settle_twins(links: Sequence[Link]) -> list[Link]:
    """Each URL that was broken at a hyphen takes the hyphens of its twin, if it has one."""
    sure = {_key(link): link for link in links if not _is_doubtful(link)}
    return [_settled(link, sure.get(_key(link))) if _is_doubtful(link) else link for link in links]


def _is_doubtful(link: Link) -> bool:
    return link.source is Source.TEXT and "-\n" in link.as_printed


def _key(link: Link) -> str:
    return essence(link.url).replace("-", "")


def _settled(link: Link, twin: Link | None) -> Link:
    if not twin or essence(twin.url) == essence(link.url):
        return link
    repairs = tuple(repair for repair in link.repairs if repair is not Repair.HYPHEN)
    lost_one = twin.url.count("-") < link.as_printed.count("-")
    return replace(link, url=twin.url, repairs=(*repairs, Repair.HYPHEN) if lost_one else repairs)
