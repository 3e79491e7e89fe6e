import pytest
from hypothesis import given
from hypothesis import strategies as st

from gleanery.udfs.audit.target import Target
from gleanery.udfs.audit.walk import Walk


@pytest.mark.parametrize(
    ("url", "requested"),
    [
        ("HTTP://ann:secret@Lab.test:80/a/../b c?d#e", "http://lab.test/b%20c?d"),
        ("https://bücher.test/é", "https://xn--bcher-kva.test/%C3%A9"),
        ("http://lab.test/caf\udce9", "http://lab.test/caf%E9"),
        ("http://lab.test/a\r\nCookie: b", "http://lab.test/aCookie:%20b"),
    ],
)
def test_what_is_requested(url, requested):
    assert Target.of(url).url == requested


@given(st.sampled_from(["http://", "https:", "ftp://", ""]), st.text("a1.:/@[]%\\?#é\x00 -", max_size=12) | st.text())
def test_any_text_becomes_a_walk_that_can_be_sent_to_a_task(scheme, rest):
    walk = Walk(scheme + rest)
    assert Walk.from_row(walk.row()) == walk
