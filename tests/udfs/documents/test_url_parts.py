import pytest

from gleanery.udfs.documents.url_parts import domain_of, host_and_path, loose_key


@pytest.mark.parametrize(
    ("url", "host", "path", "domain"),
    [
        ("http://www.lab.example.co.uk:81/a?b#c", "www.lab.example.co.uk", "/a?b", "example.co.uk"),
        ("ftp://[me]:x@example.org.", "example.org", "", "example.org"),
        ("http://192.0.2.7/a@b", "192.0.2.7", "/a@b", "192.0.2.7"),
        ("http://[::1]:80/", "[::1]", "/", "[::1]"),
        ("http://localhost", "localhost", "", "localhost"),
    ],
)
def test_parts(url, host, path, domain):
    assert host_and_path(url) == (host, path)
    assert domain_of(host) == domain


def test_spellings_share_a_key_and_other_addresses_do_not():
    assert loose_key("Example.org/%7Eann/") == loose_key("https://example.org/~ann")
    assert loose_key("http://dx.doi.org/10.1000/AB") == loose_key("https://doi.org/10.1000/ab")
    assert loose_key("http://example.org/A") != loose_key("http://example.org/a")
