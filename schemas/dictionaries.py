"""The tables of the dictionaries job."""

from gleanery.schemas.table import FLAG, TEXT, table

# One row a distinct value of an attribute. `type` is number, date, short_text or long_text.
DICTIONARIES = table(
    "dictionaries", concept=TEXT, attribute=TEXT, value=TEXT, source=TEXT, kept=FLAG, reason=TEXT, type=TEXT
)
