"""The parts of a URL by which links are labelled, compared and counted."""

import re
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote

from publicsuffixlist import PublicSuffixList

_PARTS = re.compile(r"\w+://(?:[^/?#]*@)?(?P<host>\[[^]]*\]|[^:/?#\\]*)(?::\d*)?(?P<path>[^#]*)")
_IP_ADDRESS = re.compile(r"[\d.]+|\[.*\]")
_SCHEME = re.compile(r"\A(?:https?|ftp)://", re.IGNORECASE)
_DOI_RESOLVERS = ("doi.org", "dx.doi.org", "www.doi.org")


class HostAndPath(NamedTuple):
    host: str
    path: str  # with the query


def host_and_path(url: str) -> HostAndPath:
    """Split a normalised URL. Unlike `urlsplit`, this takes whatever was printed as a user name."""
    parts = _PARTS.match(url)
    assert parts, url
    return HostAndPath(parts["host"].removesuffix("."), parts["path"])


def domain_of(host: str) -> str:
    """The name that was registered, such as `example.co.uk` for `www.lab.example.co.uk`."""
    return host if _IP_ADDRESS.fullmatch(host) else _suffixes().privatesuffix(host) or host


def loose_key(url: str) -> str:
    """What spellings of one address share: all but scheme, host case, escapes, a final slash and a DOI's resolver."""
    host, _, path = _SCHEME.sub("", unquote(url.strip())).partition("/")
    key = f"doi.org/{path.lower()}" if host.lower() in _DOI_RESOLVERS else f"{host.lower()}/{path}"
    return key.rstrip("/")


@cache
def _suffixes() -> PublicSuffixList:
    # Without the list's private part, so that a hosting service counts as one domain: its pages vanish together.
    return PublicSuffixList(only_icann=True)
