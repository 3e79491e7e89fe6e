"""Reconciling what a page prints with what its annotations say. Either can be cut short or garbled."""

import re
from collections.abc import Iterable
from dataclasses import replace
from difflib import SequenceMatcher
from urllib.parse import unquote

from gleanery.udfs.urls.characters import UNREADABLE, mend_characters
from gleanery.udfs.urls.ends import trim
from gleanery.udfs.urls.hosts import authority, is_whole_host
from gleanery.udfs.urls.link import Link, Repair, Source
from gleanery.udfs.urls.normalise import normalise
from gleanery.udfs.urls.spelling import essence, skeleton, without_lead

# Two spellings that share so much of their letters, in order, are of one URL.
_ALIKE = 0.85
# The comparison is quadratic, and this much of a URL is enough for it.
_COMPARED = 200

_SCHEME = re.compile(r"(?:(?:https?|ftp)[:/]+)*(https?|ftp):/+(?=[^/])", re.IGNORECASE)
_RESOLVER_TWICE = re.compile(r"^https?://(?:dx\.)?doi\.org/(?=https?://)")
_ENCODED_DEBRIS = re.compile(r"%5C|%7[BD]|%24(?=%5C)|%E2%88%BC|%CB%9C|%E2%80%8B|%C2%AD|%EF%AC%8[0-4]", re.IGNORECASE)
_BREAKS = re.compile(r"[\r\n\t]|%0[AD]|(?:%20|%C2%A0|\s)+$|\\(?:allowbreak|linebreak|-)\s*", re.IGNORECASE)
# The signs that print loses or gains: drawn underscores, accents, and hyphens at the ends of lines.
_FRAIL_SIGNS = re.compile(r"[-_~ ]")


def target_url(target: str) -> str | None:
    """The URL that an annotation means, less what its maker's tools left in it."""
    target = _BREAKS.sub("", _ENCODED_DEBRIS.sub(lambda code: unquote(code[0]), target)).lstrip('<("')
    if scheme := _SCHEME.match(target := _RESOLVER_TWICE.sub("", target)):
        target = f"{scheme[1].lower()}://{target[scheme.end() :].lstrip()}"
    elif re.match(r"www\.|[\w.-]+\.[a-z]+/", target):
        target = f"http://{target}"
    else:
        return None
    if not target.isascii() or "\\" in target:
        target = mend_characters(target.replace("–", "%E2%80%93").replace("’", "%E2%80%99"))[0]
    target = target.rstrip(".,;")
    while target.endswith((")", "]", "}", ">")) and trim(target) == trim(target[:-1]):
        target = target[:-1].rstrip(".,;")
    url = normalise(target)
    return url if url and ("." in authority(url)["host"] or is_whole_host(authority(url)["host"])) else None


def reconcile(link: Link, targets: Iterable[str], following: str) -> tuple[Link, set[str]]:
    """The printed link as its annotations correct it, and those of their URLs that it then stands for.

    `following` is the text after it, with a line break if its line ends there.
    """
    absorbed = set()
    for target in targets:
        if _is_better(target, link, following):
            repairs = (*(repair for repair in link.repairs if repair is not Repair.DAMAGED), Repair.ANNOTATION)
            link = replace(link, url=target, repairs=repairs, source=Source.BOTH, confidence=0.98)
        elif essence(target) == essence(link.url):
            url = target if Repair.SCHEME in link.repairs else link.url
            link = replace(link, url=url, source=Source.BOTH, confidence=1.0)
        elif _is_worse(target, link, following):
            link = replace(link, source=Source.BOTH)
        else:
            continue
        absorbed.add(target)
    return link, absorbed


def _is_better(target: str, link: Link, following: str) -> bool:
    wanted, printed = without_lead(unquote(target)).rstrip("/"), without_lead(unquote(link.url)).rstrip("/")
    if wanted == printed:
        return False
    if _FRAIL_SIGNS.sub("", wanted) == _FRAIL_SIGNS.sub("", printed):
        return _mends_frail_signs(wanted, printed, link)
    if UNREADABLE in printed or Repair.DAMAGED in link.repairs or (not printed.isascii() and wanted.isascii()):
        return _alike(wanted, printed)
    if wanted.replace("–", "-").replace("’", "'") == printed:
        return True
    if not wanted.startswith(printed) or _swallows(target, link, following):
        return False
    mid_word = wanted[len(printed)].isalnum() and not link.url.endswith("/")
    return mid_word or following.lstrip(" ").startswith(("\r", "\n", "...", "…")) or printed.endswith(("-", "_"))


def _mends_frail_signs(wanted: str, printed: str, link: Link) -> bool:
    if wanted.count(" ") > link.as_printed.count(" "):  # an annotation made from the lines, with their breaks
        return False
    lost = any(wanted.count(sign) < printed.count(sign) for sign in "_~")
    return not lost and printed.count("-") - wanted.count("-") <= link.as_printed.count("-\n")


def _is_worse(target: str, link: Link, following: str) -> bool:
    """A stump or other piece of the printed URL, a garbled copy, or one that takes in the words after it."""
    wanted, printed = skeleton(target), skeleton(link.url)
    if wanted in printed or _swallows(target, link, following):
        return True
    return bool(re.search(r"[\\${} ]|\ufffd", unquote(target))) and _alike(wanted, printed)


def _swallows(target: str, link: Link, following: str) -> bool:
    wanted, printed = skeleton(target), skeleton(link.url)
    return wanted.startswith(printed) and skeleton(following).startswith(wanted[len(printed) :])


def _alike(one: str, other: str) -> bool:
    return SequenceMatcher(None, one[:_COMPARED], other[:_COMPARED], autojunk=False).ratio() >= _ALIKE
