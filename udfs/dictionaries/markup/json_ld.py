"""The items of a page's JSON-LD, which sites write with templates and seldom check."""

import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from gleanery.udfs.dictionaries.markup.thing import Thing, term
from gleanery.udfs.html.tree import Element

_JSON_STRING = r'"(?:[^"\\]|\\.)*+"'
# Outside strings: comments, the markers of CDATA and of HTML comments, and a comma before a closing bracket.
_NOT_JSON = r"/\*.*?(?:\*/|\Z)|//[^\n]*|<!\[CDATA\[|\]\]>|<!--|-->|,(?=\s*+[}\]])"
_BLEMISH = re.compile(rf"({_JSON_STRING}|\".*)|{_NOT_JSON}", re.DOTALL)
_ESCAPE = re.compile(r'(\\["\\/bfnrtu])|\\')
_DOCUMENT_START = re.compile(r"[{\[]")
_ENTITY = re.compile(r"&#?\w+;")


def json_ld_things(root: Element) -> Iterator[Thing]:
    for script in root.iter("script"):
        if "ld+json" in script.get("type", "").lower():
            yield from _json_things(script.text or "")


def _json_things(script: str) -> list[Thing]:
    """Every object, at any depth. Where the script is broken, those that were complete before the break."""
    things: list[Thing] = []

    def keep(pairs: list[tuple[str, Any]]) -> Thing:
        things.append({term(key): _unescaped(value) for key, value in pairs})
        return things[-1]

    # Numbers stay as they were written: 12.50 is a price.
    decoder = json.JSONDecoder(strict=False, parse_float=str, parse_int=str, object_pairs_hook=keep)
    text = _BLEMISH.sub(lambda match: _ESCAPE.sub(r"\1", match[1] or ""), script)
    end = 0
    with suppress(ValueError, RecursionError):
        while start := _DOCUMENT_START.search(text, end):
            _document, end = decoder.raw_decode(text, start.start())
    return things


def _unescaped(value: Any) -> Any:
    """Templates escape for HTML even inside a script. `&copy=1` in a URL is no entity, so one needs its semicolon."""
    if isinstance(value, list):
        return [_unescaped(member) for member in value]
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), value) if isinstance(value, str) else value
