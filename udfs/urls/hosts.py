"""Whether a string is a host that could be on the web."""

import re
from functools import cache

from publicsuffixlist import PublicSuffixList

# Suffixes that are neither words nor file extensions, so that a dotted name ending in one is surely a host.
PLAIN_SUFFIXES = frozenset({"com", "org", "net", "edu", "gov", "mil", "info", "io", "eu", "uk"})
# Not on the public list, but set aside for examples and private networks (RFC 2606, 6762 and 8375).
_RESERVED_SUFFIXES = frozenset({"example", "test", "invalid", "localhost", "local", "internal", "lan"})

IPV4 = r"(?:\d{1,3}\.){3}\d{1,3}"
_ADDRESS = re.compile(rf"{IPV4}|\[[0-9a-f:.]+\]|localhost", re.IGNORECASE)
_AUTHORITY = re.compile(r"[a-z]+://(?:[\w.:%+-]*@)?(?P<host>\[[\da-fA-F:.]+\]|[\w.\ufffd-]*)(?P<port>:\d+)?")


def authority(url: str) -> re.Match[str]:
    """The start of an absolute URL, as far as it can be one; it has the groups `host` and `port`."""
    match = _AUTHORITY.match(url)
    assert match, f"{url!r} has no scheme"
    return match


def is_whole_host(host: str) -> bool:
    """True of an IP address, and of a name under a real or reserved suffix."""
    if _ADDRESS.fullmatch(host):
        return True
    name, _, suffix = host.lower().rpartition(".")
    return name not in ("", "www") and (suffix in _RESERVED_SUFFIXES or is_public_suffix(suffix))


def is_public_suffix(label: str) -> bool:
    # Asked of a name below it, since a few countries are listed only as `*.suffix`.
    return _suffix_list().publicsuffix(f"name.{label}") is not None


@cache
def _suffix_list() -> PublicSuffixList:
    return PublicSuffixList(accept_unknown=False, only_icann=True)
