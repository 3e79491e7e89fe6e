import codecs

import pytest
from lxml import etree

from gleanery.udfs.faults import ItemError
from gleanery.udfs.html.nodes import text_nodes
from gleanery.udfs.html.tree import parse_html

RUSSIAN = "Война и мир: роман в четырёх томах, который автор писал шесть лет"
JAPANESE = "吾輩は猫である。名前はまだ無い。どこで生れたかとんと見当がつかぬ。"


@pytest.mark.parametrize(
    ("text", "encoding", "head", "charset"),
    [
        ("Zoë €5", "utf-8", b"", None),
        ("Zoë €5", "utf-8", codecs.BOM_UTF8 + b"<meta charset=latin1>", "koi8-r"),
        ("Zoë €5", "utf-16-le", codecs.BOM_UTF16_LE, None),
        ("Zoë €5", "cp1252", b"<meta charset=utf-8>", "iso-8859-1"),
        ("Zoë €5", "cp1252", b"", None),
        ("Zoë €5", "utf-8", b"<!-- <meta charset=koi8-r> --><meta charset=utf-16>", "no such charset"),
        (RUSSIAN, "koi8-r", b'<meta http-equiv="Content-Type" content="text/html; charset=KOI8-R">', None),
        (RUSSIAN, "cp1251", b"", None),
        (JAPANESE, "shift_jis", b"", None),
    ],
)
def test_a_mark_outranks_http_which_outranks_the_page_and_detection(text, encoding, head, charset):
    assert parse_html(head + f"<h1>{text}</h1>".encode(encoding), charset).xpath("string(//h1)") == text


def test_a_string_may_have_an_xml_declaration():
    assert parse_html('<?xml version="1.0" encoding="utf-8"?><html><h1>Ä</h1></html>').xpath("string(//h1)") == "Ä"


def test_an_unclosed_title_is_read_as_browsers_do_on_every_node():
    """lxml 6 brings its own libxml2, so no machine's older one, which would see a heading here, has a say."""
    assert etree.LIBXML_VERSION >= (2, 14)
    assert [node.value for node in text_nodes(parse_html("<title>A<body><h1>B</h1>"))] == ["A<body><h1>B</h1>"]


def test_deep_text_is_kept_or_reported():
    assert parse_html("<div>" * 1000 + "owl").xpath("string()") == "owl"
    with pytest.raises(ItemError, match="nest more than"):
        parse_html("<div>" * 3000 + "owl")
