"""The tables of the records job."""

import pyarrow as pa

from gleanery.schemas.table import COUNT, FLAG, INSTANT, INTEGER, NUMBER, TEXT, table

NODES = table("nodes", site=TEXT, page_id=TEXT, xpath=TEXT, value=TEXT)

WRAPPERS = table(
    "wrappers",
    site=TEXT,
    attribute=TEXT,
    xpath=TEXT,
    cleanup=TEXT,
    status=TEXT,
    reason=TEXT,
    score=NUMBER,
    coverage=NUMBER,
    confidence=NUMBER,
    reliable=FLAG,
    evidence=TEXT,
    runner_up=TEXT,
    pages_used=COUNT,
    method=TEXT,
    drift=TEXT,
)

# What applying a site's wrappers gives for one page.
PAGE_VALUES = table("page_values", values=pa.list_(table("value", attribute=TEXT, value=TEXT).struct))

RECORDS = table(
    "records",
    site=TEXT,
    page_id=TEXT,
    url=TEXT,
    attribute=TEXT,
    value=TEXT,
    position=INTEGER,
    source_path=TEXT,
    fetched_at=INSTANT,
)
