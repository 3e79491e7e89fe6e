"""Comparing two spellings of a URL, one of which may have lost or gained signs on its way."""

import re
from urllib.parse import unquote

_LEAD = re.compile(r"(?:(?:https?|ftp):/*)*(?:www\.|dx\.(?=doi))?")
_NOT_SKELETON = re.compile(r"%(?:25)*[0-9a-f]{2}|[^a-z0-9%]+|%")
# The signs that print loses or gains: drawn underscores, accents, and hyphens at the ends of lines.
_FRAIL_SIGNS = re.compile(r"[-_~ ]")


def skeleton(url: str) -> str:
    """Its plain letters and digits, which are what survives typesetting."""
    return _NOT_SKELETON.sub("", without_lead(url.lower()))


def without_lead(url: str) -> str:
    """Without the scheme and `www.`, which print and annotations add and drop freely."""
    lead = _LEAD.match(url)
    assert lead
    return url[lead.end() :]


def without_frail_signs(url: str) -> str:
    return _FRAIL_SIGNS.sub("", url)


def essence(url: str) -> str:
    """Equal for URLs that differ only in scheme, percent-encoding or a final slash."""
    return unquote(url.partition("://")[2]).rstrip("/")
