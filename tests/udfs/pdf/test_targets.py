import pytest
from hypothesis import given
from hypothesis import strategies as st

from gleanery.udfs.pdf.targets import target_url
from gleanery.udfs.urls.normalise import normalise


@pytest.mark.parametrize(
    ("target", "url"),
    [
        ("HTTP://Example.org/A.", "http://example.org/A"),
        ("http://http://example.org/a", "http://example.org/a"),
        ("http:/example.org/a", "http://example.org/a"),
        ("http://example.org/a\\_b", "http://example.org/a_b"),
        ("http://example.org/\\~{}ann", "http://example.org/~ann"),
        ("http://example.org/a%0Ab%20", "http://example.org/ab"),
        ("http://example.org/a b", "http://example.org/a%20b"),
        ("http://example.org/Mole_(unit))", "http://example.org/Mole_(unit)"),
        ("http://example.org/1914–18", "http://example.org/1914%E2%80%9318"),
        ("http://example.org/?id=%7B42%7D", "http://example.org/?id=%7B42%7D"),
        ("mailto:ann@example.org", None),
        ("javascript:go()", None),
        ("figure.pdf", None),
        ("http://www", None),
    ],
)
def test_targets(target, url):
    assert target_url(target) == url


@given(st.sampled_from(["", "http://", "www.", "http://example.org/"]), st.text())
def test_any_target_gives_a_normal_url_or_none(start, rest):
    url = target_url(start + rest)
    assert url is None or normalise(url) == url
