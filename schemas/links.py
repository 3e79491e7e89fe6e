"""The tables of the links job."""

import pyarrow as pa

from gleanery.schemas.table import COUNT, FLAG, INTEGER, NUMBER, TEXT, table

DAY = pa.date32()
TEXTS = pa.list_(TEXT)

# The `collection` of the statistics over all collections. A collection that has this name itself gets the suffix there.
ALL = "all"
NAMESAKE_SUFFIX = " (collection)"

# One row a distinct URL of a document. `format` is that of the file in which it was found, `domain` the registrable
# part of `host`. `web_reference` follows from the category.
LINKS = table(
    "links",
    collection=TEXT,
    doc_id=TEXT,
    url=TEXT,
    as_printed=TEXT,
    page=INTEGER,
    source=TEXT,
    category=TEXT,
    host=TEXT,
    domain=TEXT,
    web_reference=FLAG,
    repairs=TEXTS,
    confidence=NUMBER,
    sentence=TEXT,
    format=TEXT,
)

# One row a document, with links or without. `status` is `read`, `no_text` (a scan or an unreadable text layer) or
# `failed`. `date` is null unless the month is known, and is the month's first day unless the day is.
PAPERS = table(
    "papers",
    collection=TEXT,
    doc_id=TEXT,
    status=TEXT,
    links=COUNT,
    web_references=COUNT,
    date=DAY,
    year=INTEGER,
    subject=TEXT,
    title=TEXT,
    doi=TEXT,
    pages=INTEGER,
    formats=TEXTS,
    source_path=TEXT,
)

# Each measure stands twice: for all links, and for web references alone. A document that gave neither text nor a link
# is among `unread_documents`, and in no other measure. A ratio over no documents is null.
_MEASURES = {
    "documents": COUNT,
    "documents_with_links": COUNT,
    "share_with_links": NUMBER,
    "links": COUNT,
    "distinct_urls": COUNT,
    "links_per_document": NUMBER,
    "documents_with_web_references": COUNT,
    "share_with_web_references": NUMBER,
    "web_references": COUNT,
    "distinct_web_references": COUNT,
    "web_references_per_document": NUMBER,
    "unread_documents": COUNT,
    "first_year": INTEGER,
    "last_year": INTEGER,
}

# The paper's Table 1: one row a collection, and one for `all`. `subjects` lists the commonest, commonest first.
STATS = table("stats", collection=TEXT, **_MEASURES, subjects=TEXTS)

# The same within each collection and `all`, by `dimension`: year, subject, category or domain (the top ones only).
# `value` is null for an unknown year or subject. For a category or domain, `documents` is the whole collection's.
BREAKDOWNS = table("breakdowns", collection=TEXT, dimension=TEXT, value=TEXT, **_MEASURES)
