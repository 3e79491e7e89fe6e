"""The one place where HTML becomes a tree, so that encoding, recovery and depth are decided once."""

from typing import TypeAlias

from lxml import etree

from gleanery.udfs.faults import ItemError
from gleanery.udfs.html.decode import as_utf8

Element: TypeAlias = etree._Element

# libxml2's own limit with `huge_tree`. Browsers flatten what lies deeper than 512.
MAX_DEPTH = 2048


def parse_html(content: bytes | str, charset: str | None = None) -> Element:
    """The root of a page. Comments stay, since they part text nodes and so count in `text()[n]`."""
    encoded = content.encode("utf-8", "replace") if isinstance(content, str) else as_utf8(content, charset)
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, collect_ids=False)
    try:
        root = etree.fromstring(encoded.replace(b"\0", b"") if b"\0" in encoded else encoded, parser)
    except etree.XMLSyntaxError:
        root = None
    if any("Excessive depth" in entry.message for entry in parser.error_log.filter_from_fatals()):
        raise ItemError("too_deep", f"Its elements nest more than {MAX_DEPTH} deep.")
    if root is None:
        raise ItemError("empty", "It holds no HTML element and no text.")
    return root
