"""Reconciling what a page prints with what its annotations say. Either can be cut short or garbled."""

import html
import re
from dataclasses import replace
from difflib import SequenceMatcher
from typing import NamedTuple
from urllib.parse import unquote

from gleanery.udfs.pdf.targets import target_url
from gleanery.udfs.urls.characters import UNREADABLE
from gleanery.udfs.urls.link import Link, Repair, Source
from gleanery.udfs.urls.spelling import essence, skeleton, without_frail_signs, without_lead

# Two spellings that share so much of their letters, in order, are of one URL.
_ALIKE = 0.85
# The comparison is quadratic, and this much of a URL is enough for it.
_COMPARED = 200
_CORRECTED_CONFIDENCE = 0.98

# Some fonts give only the first letter of a ligature.
_REST_OF_LIGATURE = re.compile(r"(?<=f)[filt]+|(?<=t)[ti]+")
_RESOLVER_BEFORE_URL = re.compile(r"^https?://(?:dx\.)?doi\.org/(?=https?://)")
_GARBLED = re.compile(r"[\\${} \ufffd]|&\w+;")


class Setting(NamedTuple):
    """What surrounds a printed link."""

    following: str  # the text after it
    more_covered: bool  # its annotation also covers text that was not read as part of it


def reconcile(link: Link, target: str, setting: Setting) -> Link | None:
    """The printed link as an annotation over it corrects or confirms it; None if the two are different links."""
    if essence(target) == essence(link.url):
        url = target if Repair.SCHEME in link.repairs else link.url
        return replace(link, url=url, source=Source.BOTH, confidence=1.0)
    if target != target_url(link.url) and _is_better(target, link, setting):
        repairs = (*(repair for repair in link.repairs if repair is not Repair.DAMAGED), Repair.ANNOTATION)
        return replace(link, url=target, repairs=repairs, source=Source.BOTH, confidence=_CORRECTED_CONFIDENCE)
    return replace(link, source=Source.BOTH) if _is_worse(target, link, setting) else None


def _is_better(target: str, link: Link, setting: Setting) -> bool:
    wanted, printed = (without_lead(unquote(url)).rstrip("/") for url in (target, link.url))
    if wanted == printed:
        return False
    if without_frail_signs(wanted) == without_frail_signs(printed):
        return _mends_frail_signs(wanted, printed, link)
    if UNREADABLE in printed or (not printed.isascii() and wanted.isascii()):
        return _alike(wanted, printed) or _alike(wanted[: len(printed)], printed)
    if wanted.replace("–", "-").replace("’", "'") == printed or _lost_ligatures(wanted, printed):
        return True
    return _completes(wanted, printed, link, setting) and not _swallows(target, link, setting)


def _mends_frail_signs(wanted: str, printed: str, link: Link) -> bool:
    if wanted.count(" ") > printed.count(" ") + link.as_printed.count(" "):  # made from the lines, with their breaks
        return False
    lost = any(wanted.count(sign) < printed.count(sign) for sign in "_~")
    return not lost and printed.count("-") - wanted.count("-") <= link.as_printed.count("-\n")


def _lost_ligatures(wanted: str, printed: str) -> bool:
    return len(wanted) > len(printed) and _REST_OF_LIGATURE.sub("", wanted) == _REST_OF_LIGATURE.sub("", printed)


def _completes(wanted: str, printed: str, link: Link, setting: Setting) -> bool:
    """Whether the printed URL is a piece of the target, and the page shows that there is more of it."""
    if wanted.startswith(printed):
        shortened = setting.following.lstrip(" ").startswith(("...", "…")) or printed.endswith(("-", "_"))
        return shortened or setting.more_covered
    return Repair.SCHEME in link.repairs and setting.more_covered and printed in wanted


def _is_worse(target: str, link: Link, setting: Setting) -> bool:
    """A stump or other piece of the printed URL, a garbled copy, or one that takes in the words after it."""
    wanted, printed = skeleton(html.unescape(_RESOLVER_BEFORE_URL.sub("", target))), skeleton(link.url)
    if wanted in printed or _swallows(target, link, setting):
        return True
    return bool(_GARBLED.search(essence(target))) and _alike(wanted, printed)


def _swallows(target: str, link: Link, setting: Setting) -> bool:
    """Only along its line: where the target matches the next line too, it is the reading that stopped short."""
    wanted, printed = skeleton(target), skeleton(link.url)
    following = skeleton(setting.following.partition("\n")[0])
    return wanted.startswith(printed) and following.startswith(wanted[len(printed) :])


def _alike(one: str, other: str) -> bool:
    return SequenceMatcher(None, one[:_COMPARED], other[:_COMPARED], autojunk=False).ratio() >= _ALIKE
