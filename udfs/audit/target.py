"""A URL as it may be requested: http or https, with no credentials and no fragment."""

import re
from dataclasses import dataclass

from ada_url import URL

from gleanery.udfs.audit.reasons import NoAnswerError, Reason
from gleanery.udfs.urls.normalise import MAX_URL_LENGTH

# How bytes that are not UTF-8 arrive in a Location header.
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")


@dataclass(frozen=True)
class Target:
    origin: str
    host: str
    path: str
    query: str  # with its "?", or empty

    @classmethod
    def of(cls, url: str, base: str | None = None) -> "Target":
        """Read a URL as a browser does, so that `http://0x7f.1/` has the host that it really names."""
        parsed = parse_url(url, base)
        if parsed.protocol not in ("http:", "https:"):
            raise NoAnswerError(Reason.SCHEME)
        return cls(parsed.origin, parsed.hostname.rstrip("."), parsed.pathname, parsed.search)

    @property
    def url(self) -> str:
        return f"{self.origin}{self.path}{self.query}"

    def at(self, path: str) -> "Target":
        return Target(self.origin, self.host, path, "")


def parse_url(url: str, base: str | None = None) -> URL:
    """An absolute URL of any scheme, less its credentials and fragment."""
    if len(url) > MAX_URL_LENGTH:
        raise NoAnswerError(Reason.MALFORMED)
    try:
        parsed = URL(_ESCAPED_BYTE.sub(lambda byte: f"%{ord(byte[0]) & 0xFF:X}", url), base)
    except ValueError:
        raise NoAnswerError(Reason.MALFORMED) from None
    if parsed.username or parsed.password:
        parsed.username = parsed.password = ""
    parsed.hash = ""
    return parsed
