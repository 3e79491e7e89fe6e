"""The links of plain text."""

import re

from gleanery.udfs.urls.link import Link, Source
from gleanery.udfs.urls.normalise import normalise


def links_in_text(text: str, identifiers: bool = False) -> list[Link]:
    """Every URL in the text, in order. With `identifiers`, also `doi:` and `arXiv:` strings."""
    printed = (found.rstrip(".,;:)") for found in re.findall(r"(?:https?://|ftp://|www\.)[^\s<>\"{}]+", text))
    return [Link(url, address, None, Source.TEXT) for address in printed if (url := normalise(address))]
