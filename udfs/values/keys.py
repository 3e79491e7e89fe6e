"""One key for all the spellings of a value, so that pages and dictionaries meet in an equality join."""

import html
import re
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from gleanery.udfs.values.meaning import date_readings, read_isbn, read_number, read_phone, read_url, without_accents

# The pages of a site share most of their texts.
CACHED_TEXTS = 1 << 16
# What is left of a phone number whichever prefixes are dialled before it.
SUBSCRIBER_DIGITS = 9

_DIGIT = re.compile(r"\d")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_ASCII_SIGNS = bytes(code for code in range(128) if not chr(code).isalnum())
_INVERTED_NAME = re.compile(r"([^\s,\d]+(?: [^\s,\d]+)?), ?([^\s,\d]+(?: [^\s,\d]+){0,2})")
_QUALIFIER = re.compile(r" \([^()]*\)\Z")


class Type(StrEnum):
    TEXT = "text"
    DATE = "date"
    ISBN = "isbn"
    NUMBER = "number"
    PHONE = "phone"
    URL = "url"


class Key(NamedTuple):
    type: Type
    text: str  # empty for a value without letter or digit

    @property
    def code(self) -> int:
        """What travels through Spark in its place."""
        return xxh3_64_intdigest(self.text.encode("utf-8", "replace")) >> 1


@lru_cache(CACHED_TEXTS)
def key_of(value: str) -> Key:
    if _DIGIT.search(value) and (key := _numeric_key(value)):
        return key
    if "." in value and (url := read_url(value)):
        return Key(Type.URL, url.lower())
    if "," in value and (name := _INVERTED_NAME.fullmatch(value)):
        value = f"{name[2]} {name[1]}"
    return Key(Type.TEXT, folded(value.replace("&", "and")))


def entry_codes(entry: str) -> set[int]:
    """The codes that a dictionary's entry answers to: also without a qualifier such as "(film)"."""
    entry = html.unescape(entry)
    keys = [key_of.__wrapped__(spelling) for spelling in {entry, _QUALIFIER.sub("", entry)}]
    return {key.code for key in keys if key.text}


def folded(text: str) -> str:
    """Letters and digits alone, without case and accents."""
    if text.isascii():  # the same, in a tenth of the time
        return text.encode().translate(None, _ASCII_SIGNS).lower().decode()
    return _NOT_ALPHANUMERIC.sub("", without_accents(text).casefold())


def _numeric_key(value: str) -> Key | None:
    if isbn := read_isbn(value):
        return Key(Type.ISBN, isbn)
    if dates := date_readings(value):
        return Key(Type.DATE, dates[-1])
    if digits := value if value.isdigit() and len(value) > SUBSCRIBER_DIGITS else read_phone(value):
        return Key(Type.PHONE, digits[-SUBSCRIBER_DIGITS:])
    if number := read_number(value):
        return Key(Type.NUMBER, number)
    return None
