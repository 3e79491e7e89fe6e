"""Trying the short-listed rules on one page: their values, and what the page shows of each."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from statistics import fmean
from typing import Any, NamedTuple

from lxml import etree

from gleanery.udfs.html.outline import Outline, Text
from gleanery.udfs.html.tree import Element, parse_html
from gleanery.udfs.item import Item
from gleanery.udfs.values.keys import key_of
from gleanery.udfs.wrappers.cleanup import Cleanup
from gleanery.udfs.wrappers.rule import string_value
from gleanery.udfs.wrappers.target import Known, Target, captions, markup_words, targets_of

# A longer list is judged by its start.
JUDGED_VALUES = 12
# Enough of a value to show as an example.
SHOWN_LENGTH = 80
# Several sites' short lists.
COMPILED_XPATHS = 4096

_DIGITS = re.compile(r"\d+")


class Candidate(NamedTuple):
    attribute: str
    anchor: str
    rest: str
    cleanup: str
    frailty: int


class Signs(NamedTuple):
    """Of one value, or averaged over a rule's. Those that are not logarithms lie between 0 and 1."""

    shape: float
    words: float
    caption: float  # its caption is one of the attribute's labels
    captioned: float  # it has a caption of its own, whatever that says
    markup: float  # a class or id around it is one of the labels
    heading: float  # it stands in the page's heading
    announced: float  # the page's title, address or heading holds it
    distance: float  # from the heading, as a logarithm
    lookalikes: float  # places on the page with the same markup, as a logarithm
    runs: float  # separate places from which the rule gathers the page's values, as a logarithm
    share_of_list: float  # that the rule takes of the list in which it stands
    cut: float  # the clean-up's first step took something off


class _Seen(NamedTuple):
    value: str
    code: int
    chance: float
    offcut: int | None  # a code for what was taken off, the same whatever its numbers
    signs: Signs


def observe(
    page: Item, attributes: tuple[Known, ...], candidates: Sequence[Candidate], draws: Mapping[str, float]
) -> list[tuple[int, list[tuple[Any, ...]]]]:
    """Each fruitful candidate's place, and its rows of OBSERVATIONS from `value` on.

    `draws` says, for an attribute whose hit the page was picked for, among how many pages.
    """
    outline = Outline(parse_html(page.content, page.charset), page.url)
    targets = targets_of(attributes)

    @cache
    def anchors(anchor: str) -> list[Any]:
        return _compiled(anchor)(outline.root)  # type: ignore[no-any-return]

    @cache
    def selected(anchor: str, rest: str) -> tuple[tuple[Text, str], ...]:
        nodes = _follow(outline.root, anchors(anchor), anchor, rest)
        return tuple((text, string_value(node)) for node in nodes if (text := outline.first_text(node)))

    @cache
    def rows(attribute: str, cleanup: str, texts: tuple[tuple[Text, str], ...]) -> list[tuple[Any, ...]]:
        return [
            (value[:SHOWN_LENGTH], code, chance, (1 - chance) ** draws.get(attribute, 0), offcut, *signs)
            for value, code, chance, offcut, signs in _see(texts, _cleanup(cleanup), targets[attribute], outline)
        ]

    found = (rows(each.attribute, each.cleanup, selected(each.anchor, each.rest)) for each in candidates)
    return [(place, seen) for place, seen in enumerate(found) if seen]


def _follow(root: Element, anchors: list[Any], anchor: str, rest: str) -> Any:
    if not anchors or not rest:
        return anchors
    if isinstance(anchors[0], str):  # lxml cannot start from a text node
        return _compiled(anchor + rest)(root)
    return _compiled(f"$anchors{rest}")(root, anchors=anchors)


def _see(texts: Sequence[tuple[Text, str]], cleanup: Cleanup, target: Target, outline: Outline) -> Iterator[_Seen]:
    sources: dict[str, tuple[Text, str, str]] = {}
    for text, whole in texts[: 4 * JUDGED_VALUES]:
        for value in cleanup.values([whole]):
            sources.setdefault(key_of(value).text, (text, whole, value))
    taken = {text for text, _ in texts}
    runs = math.log(len({text.run[0] for text, *_ in sources.values()}) or 1)
    first_step = Cleanup(tuple(step for step in cleanup.steps if step.verb != "split")[:1])
    for text, whole, value in list(sources.values())[:JUDGED_VALUES]:
        look, captioned = target.look(value), outline.is_captioned(text)
        caption = max(map(target.called, captions(text, outline)), default=0.0)
        offcut = whole.replace(next(iter(first_step.values([whole])), ""), "", 1)
        signs = Signs(
            shape=look.shape,
            words=look.words,
            caption=caption,
            captioned=float(captioned),
            markup=target.named_in(markup_words(text.parent)),
            heading=float(outline.is_heading(text)),
            announced=float(outline.announces(value)),
            distance=math.log1p(outline.distance(text)),
            lookalikes=0.0 if captioned or caption >= 1 / 2 else math.log(outline.lookalikes(text)),
            runs=runs,
            share_of_list=1.0 if whole != text.value else _share_of_list(text, taken, target),
            cut=float(bool(offcut)),
        )
        yield _Seen(value, key_of(value).code, look.chance, _offcut_code(offcut), signs)


def _share_of_list(text: Text, taken: set[Text], target: Target) -> float:
    """Items that are left out count as far as they look as much like values as this one does."""
    own = target.fit([text.value])
    mates = text.run[: 4 * JUDGED_VALUES]
    weights = [1.0 if mate in taken else min(1.0, target.fit([mate.value]) / own) ** 2 for mate in mates]
    return max(sum(mate in taken for mate in mates), 1) / max(fmean(weights) * len(mates), 1)


def _offcut_code(offcut: str) -> int | None:
    return key_of(_DIGITS.sub("", offcut)).code if offcut else None


_cleanup = lru_cache(COMPILED_XPATHS)(Cleanup.parse)


@lru_cache(COMPILED_XPATHS)
def _compiled(xpath: str) -> etree.XPath:
    # The same nodes, since an anchor's first step has no position, and libxml2 finds them several times as fast.
    return etree.XPath(f"/descendant::{xpath[2:]}" if xpath.startswith("//") else xpath, regexp=False)
