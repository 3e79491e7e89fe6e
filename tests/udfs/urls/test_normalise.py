import pytest
from hypothesis import given
from hypothesis import strategies as st

from gleanery.udfs.urls.normalise import MAX_URL_LENGTH, normalise


@pytest.mark.parametrize(
    ("address", "url"),
    [
        (" HTTPS://Example.ORG/Path?Q=%7e ", "https://example.org/Path?Q=%7e"),
        ("example.org:8080/a b", "http://example.org:8080/a%20b"),
        ("ftp://Ann@Example.org", "ftp://Ann@example.org"),
        ("http://BÜCHER.example/", "http://bücher.example/"),
        ("ftps://example.org/", None),
        ("mailto:ann@example.org", None),
        ("http://", None),
        ("http://example..org/", None),
        ("http://example.org:99999/", None),
        ("http://300.1.1.1/", None),
        pytest.param("http://example.org/" + "a" * MAX_URL_LENGTH, None, id="too long"),
    ],
)
def test_normalise(address, url):
    assert normalise(address) == url


@given(st.sampled_from(["", "http://", "http://example.org", "http://example.org/"]), st.text())
def test_normalising_twice_changes_nothing(start, rest):
    url = normalise(start + rest)
    assert url is None or normalise(url) == url
