from hypothesis import given
from hypothesis import strategies as st

from gleanery.udfs.html.decode import as_utf8, decode

PIECES = [b"\xef\xbb\xbf", b"\xff\xfe", b"<meta charset=koi8-r>", b"<meta charset=utf-8>", b"a" * 16_383]
PIECES += ["é".encode(), "€".encode(), b"\xe9", b"\xe2\x82", b"\xed\xa0\x80"]


@given(st.lists(st.sampled_from(PIECES), max_size=4).map(b"".join), st.sampled_from([None, "utf8", "latin1"]))
def test_the_shortcut_gives_the_same_text(content, charset):
    assert as_utf8(content, charset).decode() == decode(content, charset)
