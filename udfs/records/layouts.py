"""Applying a site's wrappers to one page."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from lxml import etree

from gleanery.udfs.dictionaries.value_types import value_type
from gleanery.udfs.faults import ItemError
from gleanery.udfs.html.tree import Element, parse_html
from gleanery.udfs.item import Item
from gleanery.udfs.records.quicken import quickened
from gleanery.udfs.wrappers.rule import Rule

# Pages mostly come site after site, but a crawl may take some hundred sites in turns.
CACHED_SITES = 512


class Found(NamedTuple):
    attribute: str
    values: list[str]
    shape: str  # the type of the first value


class _Field(NamedTuple):
    attribute: str
    rule: Rule
    shapes: Sequence[str]
    stray: str | None


class _Reading(NamedTuple):
    found: list[Found]
    fit: tuple[int, int]  # the attributes that look as they should, and their values


def page_values(page: Item, args: Mapping[str, Any]) -> dict[str, list[Found]]:
    """The page's row of PAGE_VALUES. It is parsed even where there is no rule, so that its faults are reported."""
    return {"found": find_values(parse_html(page.content, page.charset), args["layouts"])}


def find_values(root: Element, layouts: str) -> list[Found]:
    """The values by the layout that suits the page best.

    Among equals that is the oldest: it was retired because it does worse on pages of the later ones.
    """
    readings = (_read(root, layout) for layout in reversed(_decoded(layouts)))
    return max(readings, key=lambda reading: reading.fit, default=_Reading([], (0, 0))).found


def _read(root: Element, layout: Iterable[_Field]) -> _Reading:
    found, fitting = [], []
    for attribute, rule, shapes, stray in layout:
        try:
            values = rule.values(root)
        except etree.XPathError as error:
            raise ItemError("wrapper", f"The xpath for {attribute} fails on it: {error}.") from None
        if values:
            shape = value_type(values[0]).value
            found.append(Found(attribute, values, shape))
            if values[0] != stray and (not shapes or shape in shapes):
                fitting.append(len(values))
    return _Reading(found, (len(fitting), sum(fitting)))


@lru_cache(CACHED_SITES)
def _decoded(layouts: str) -> list[list[_Field]]:
    return [
        [
            _Field(attribute, Rule.parse(quickened(xpath), cleanup), shapes, stray)
            for attribute, (xpath, cleanup, shapes, stray) in layout.items()
            if xpath
        ]
        for layout in json.loads(layouts)
    ]
