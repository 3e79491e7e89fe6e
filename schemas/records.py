"""The tables of the records job."""

from enum import StrEnum

import pyarrow as pa

from gleanery.schemas.table import COUNT, FLAG, INSTANT, INTEGER, NUMBER, TEXT, table


class Status(StrEnum):
    """Where a wrapper's rule comes from."""

    LEARNT = "learnt"
    RELEARNT = "relearnt"  # after a redesign of its site
    GIVEN = "given"  # by --wrappers
    PINNED = "pinned"  # by the user: never replaced
    NONE = "none"  # there is no rule, and `reason` says why


NODES = table("nodes", site=TEXT, page_id=TEXT, xpath=TEXT, value=TEXT)

# One row a site and attribute. It is flat, so that it goes into a spreadsheet as it is.
WRAPPERS = table(
    "wrappers",
    site=TEXT,
    attribute=TEXT,
    xpath=TEXT,
    cleanup=TEXT,
    status=TEXT,
    reason=TEXT,
    score=NUMBER,
    coverage=NUMBER,  # the share of `pages` on which it gives a value
    confidence=NUMBER,
    reliable=FLAG,
    evidence=TEXT,
    runner_up=TEXT,
    pages_used=COUNT,  # to learn it
    method=TEXT,
    drift=TEXT,  # what fell away on the latest new and changed pages
    pages=COUNT,  # of the site, that could be read
    samples=TEXT,  # a few of its values, one a line
    earlier_rules=TEXT,  # JSON: the rules for pages from before a redesign
    baseline=TEXT,  # JSON: what it gave while it worked
    learnt_with=TEXT,  # a digest of the method, concept and settings
)

RECORDS = table(
    "records",
    site=TEXT,
    page_id=TEXT,
    url=TEXT,
    attribute=TEXT,
    value=TEXT,
    position=INTEGER,  # among the page's values of this attribute, from 1
    source_path=TEXT,
    fetched_at=INSTANT,
)

# The rest are internal.

PAGE_NODES = table("page_nodes", nodes=pa.list_(table("node", xpath=TEXT, value=TEXT).struct))

# A node of a page that the paper's method samples, with the page's batch number in each trial.
SAMPLED_NODES = table("sampled_nodes", site=TEXT, xpath=TEXT, value=TEXT, type=TEXT, batches=pa.list_(INTEGER))

# What applying a site's wrappers gives for one page.
PAGE_VALUES = table(
    "page_values",
    content_digest=COUNT,
    found=pa.list_(table("found", attribute=TEXT, values=pa.list_(TEXT), shape=TEXT).struct),
)

# The pages that have had their say on whether a site was redesigned.
CHECKED_PAGES = table("_checked", site=TEXT, page_id=TEXT, content_digest=COUNT)
