"""The one place where HTML becomes a tree, so that encoding, recovery and depth are decided once."""

from typing import TypeAlias

from lxml import etree

from gleanery.udfs.faults import ItemError
from gleanery.udfs.html.decode import decode

Element: TypeAlias = etree._Element

# libxml2's own limit with `huge_tree`. Browsers flatten what lies deeper than 512.
MAX_DEPTH = 2048


def parse_html(content: bytes | str, charset: str | None = None) -> Element:
    """The root of a page. Comments stay, since they part text nodes and so count in `text()[n]`."""
    text = content if isinstance(content, str) else decode(content, charset)
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, collect_ids=False)
    try:
        root = etree.fromstring(text.encode("utf-8", "replace").replace(b"\0", b""), parser)
    except etree.XMLSyntaxError:
        root = None
    if any("Excessive depth" in entry.message for entry in parser.error_log.filter_from_fatals()):
        raise ItemError("too_deep", f"Its elements nest more than {MAX_DEPTH} deep.")
    if root is None:
        raise ItemError("empty", "It holds no HTML element and no text.")
    return root
