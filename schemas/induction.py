"""The internal tables of the default method of induction, in the order in which it makes them."""

import pyarrow as pa

from gleanery.schemas.records import WRAPPERS
from gleanery.schemas.table import COUNT, FLAG, INTEGER, NUMBER, TEXT, table

# A `code` stands for all the spellings of a value.
LEXICON = table("lexicon", attribute=TEXT, code=COUNT)

# `drawn` is the page's place in a seeded order of its site, and `pool` the number of the site's pages that are scanned.
SCANNED = table("scanned", group=TEXT, id=TEXT, drawn=INTEGER, pool=INTEGER, codes=pa.list_(COUNT))

# The pages that a site is learnt from. `picked_for` names the attributes for whose hits a page was added.
STUDIED = table(
    "studied",
    group=TEXT,
    id=TEXT,
    drawn=INTEGER,
    pool=INTEGER,
    picked_for=pa.list_(TEXT),
    hits=pa.list_(LEXICON.struct),
)

CANDIDATE = table("candidate", attribute=TEXT, anchor=TEXT, rest=TEXT, cleanup=TEXT, frailty=INTEGER)

# A page's vote for a rule. Rules of one `field` are like ways to the same text.
PROPOSALS = table(
    "proposals", site=TEXT, page=INTEGER, **CANDIDATE.types, cue=TEXT, field=TEXT, code=COUNT, strength=NUMBER
)

# What is measured of each value, and averaged over a rule's. `Signs` says what each means.
SIGNS = (
    *("shape", "words", "caption", "captioned", "markup", "heading", "announced"),
    *("distance", "lookalikes", "texts", "runs", "items", "share_of_list", "cut"),
)

# One row a value that a rule gives on a studied page. `weight` is below 1 where the page was picked for its hit.
OBSERVATIONS = table(
    "observations",
    site=TEXT,
    **CANDIDATE.types,
    page=INTEGER,
    value=TEXT,
    code=COUNT,
    chance=NUMBER,
    weight=NUMBER,
    offcut=COUNT,
    **dict.fromkeys(SIGNS, NUMBER),
)

CELL = table("cell", page=INTEGER, code=COUNT, value=TEXT, hit=FLAG)

# One row a rule. `Column` says what each number means.
STATISTICS = table(
    "statistics",
    site=TEXT,
    **CANDIDATE.types,
    **dict.fromkeys(("pages", "values", "distinct", "commonest", "offcuts", "borrowed"), COUNT),
    **dict.fromkeys(("hits", "trials", "surprise", "chance", *SIGNS), NUMBER),
    cells=pa.list_(CELL.struct),
)

# A wrapper, with the values that it may teach other sites.
CHOICES = table("choices", **WRAPPERS.types, lessons=pa.list_(COUNT))
