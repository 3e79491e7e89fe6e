import os

import pytest

from gleanery.udfs.faults import UsageError
from gleanery.udfs.location import location


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("out/", os.path.abspath("out")),
        ("~/out", os.path.expanduser("~/out")),
        ("file:///data/my%20crawl/", "/data/my crawl"),
        ("S3A://bucket/out/", "s3://bucket/out"),
        ("abfss://box@account.dfs.core.windows.net/out", "abfss://box@account.dfs.core.windows.net/out"),
    ],
)
def test_a_place_has_one_spelling(typed, meant):
    assert location(typed) == meant


def test_a_web_address_is_not_fetched():
    with pytest.raises(UsageError, match="Cannot open https://"):
        location("https://example.org/crawl.warc")


@pytest.mark.parametrize("typed", ["s3://key:hush@bucket/out", "s3://bucket/out?secret_key=hush"])
def test_credentials_are_refused_and_not_repeated(typed):
    with pytest.raises(UsageError, match="without credentials") as raised:
        location(typed)
    assert "hush" not in str(raised.value)
