"""The paper's four broad types of value, told by simple regular expressions.

The patterns keep to what Python and Java read alike, since Spark applies them too.
"""

import re
from enum import StrEnum


class ValueType(StrEnum):
    """Where two types are equally common, the earlier one counts as the majority."""

    SHORT_TEXT = "short_text"
    NUMBER = "number"
    DATE = "date"
    LONG_TEXT = "long_text"


# Names, addresses and titles with their subtitles stay below this; abstracts and reviews lie above.
SHORT_TEXT_LENGTH = 150

_DAY = r"(?:0?[1-9]|[12][0-9]|3[01])"
_MONTH = r"(?:0?[1-9]|1[0-2])"
_YEAR = r"[12][0-9]{3}"
_MONTH_NAME = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_ORDINAL = rf"{_DAY}(?:st|nd|rd|th)?"
_GAP = r"[ ,./-]{1,3}"
_TIME = r"(?:[t ][0-9]{1,2}:[0-9:.]{2,15})?(?:z|[+-][0-9]{2}:[0-9]{2})?"
_DATES = (
    rf"{_YEAR}[./-]{_MONTH}[./-]{_DAY}{_TIME}",
    rf"{_YEAR}-(?:0[1-9]|1[0-2])",
    rf"{_DAY}[./-]{_DAY}[./-](?:{_YEAR}|[0-9]{{2}})",
    rf"{_MONTH}/{_YEAR}",
    rf"(?:{_ORDINAL}{_GAP})?{_MONTH_NAME}{_GAP}{_YEAR}",
    rf"{_MONTH_NAME}{_GAP}{_ORDINAL}{_GAP}{_YEAR}",
)
# What prices, ranges, phone numbers and ISBNs hold besides digits. An ISBN may also end in X.
_SIGNS = r" .,+()/#%$€£¥–—−‐-"

# A value has the type of the first pattern that matches all of it, and is text if none does.
PATTERNS = {
    ValueType.DATE: rf"(?i:{'|'.join(_DATES)})",
    ValueType.NUMBER: rf"[{_SIGNS}]*[0-9][0-9{_SIGNS}]*[xX]?",
}
_COMPILED = {kind: re.compile(pattern, re.ASCII) for kind, pattern in PATTERNS.items()}


def value_type(value: str) -> ValueType:
    """The type of a value whose whitespace is normalised."""
    if len(value) > SHORT_TEXT_LENGTH:
        return ValueType.LONG_TEXT
    return next((kind for kind, pattern in _COMPILED.items() if pattern.fullmatch(value)), ValueType.SHORT_TEXT)
