"""What a dictionary's values look like, from a sample of them: their shapes, their words, and how crowded they lie."""

import math
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

from gleanery.udfs.values.keys import CACHED_TEXTS, Key, Type, key_of
from gleanery.udfs.values.meaning import without_accents

# A trait that this share of the entries has is wholly usual. Rarer ones count in proportion.
USUAL_SHARE = 0.15
# However full a dictionary is, a hit still says something. However empty, one hit is no proof.
HIGHEST_CHANCE, LOWEST_CHANCE = 0.5, 1e-5
# Days that pages commonly name: about fifty years of them.
DAYS = 20_000

_WORD_COUNTS = (1, 3, 6, 12, 24)
_TOKEN = re.compile(r"[^\W\d_]+|\d+|[$€£¥%@]")
_MARK = re.compile(r"[:;|·•/(,!?=»›>]| [-–—] ")


class Look(NamedTuple):
    """How a value compares with a dictionary's. Each is between 0 and 1."""

    shape: float  # how usual its type, length and punctuation are
    words: float  # how usual its words are
    chance: float  # that the dictionary would hold it by coincidence


class Profile:
    def __init__(self, sample: Sequence[str], size: int) -> None:
        self.size = size
        self._sampled = len(sample)
        traits = Counter(trait for value in sample for trait in _traits(value))
        words = Counter(word for value in sample for word in set(_words(value)))
        # A trait that the sample lacks may still be in the dictionary.
        self._traits = defaultdict(
            lambda: self._usual(1 / 2), {trait: self._usual(n + 1 / 2) for trait, n in traits.items()}
        )
        # A word of a single entry says no more than a hit on that entry does.
        self._words = {word: math.sqrt(self._usual(count - 1)) for word, count in words.items()}
        self._crowds = Counter(_class_of(key_of(value)) for value in sample)

    def look(self, value: str) -> Look:
        return Look(self.shape(value), self.familiarity(value), self._chance(key_of(value)))

    def shape(self, value: str) -> float:
        return math.prod(map(self._traits.__getitem__, _traits(value)))

    def familiarity(self, value: str) -> float:
        words = _words(value)
        return sum(map(self._words.get, words, repeat(0.0))) / (len(words) or 1)

    def has_often(self, mark: str) -> bool:
        """Whether this punctuation may well be part of a value."""
        return any(self._traits[f"has {found}"] > USUAL_SHARE for found in _MARK.findall(mark))

    def _usual(self, entries: float) -> float:
        return min(1.0, entries / max(self._sampled, 1) / USUAL_SHARE)

    def _chance(self, key: Key) -> float:
        """The dictionary's entries of this type and length, over all such values that pages are likely to print."""
        entries = max(self._crowds[_class_of(key)], 1) * self.size / max(self._sampled, 1)
        return min(HIGHEST_CHANCE, max(LOWEST_CHANCE, entries / _likely_values(key)))


def _class_of(key: Key) -> tuple[Type, int]:
    return key.type, len(key.text)


def _likely_values(key: Key) -> float:
    length = min(len(key.text), len("YYYY-MM-DD") if key.type is Type.DATE else 100)
    if key.type is Type.DATE:
        return DAYS / {len("YYYY"): 365, len("YYYY-MM"): 30}.get(length, 1)
    if key.type in (Type.TEXT, Type.URL):
        # Words and names are far from evenly used, so the number in common use grows only as a power of the length.
        return 10.0 * max(length, 1) ** 4
    return 10.0**length


@lru_cache(CACHED_TEXTS)
def _traits(value: str) -> tuple[str, ...]:
    edges = [f"{edge} {sign}" for edge, sign in (("starts", value[:1]), ("ends", value[-1:])) if not _is_plain(sign)]
    kind = key_of(value).type
    if kind not in (Type.TEXT, Type.NUMBER):
        return (kind.value,)
    tokens = _TOKEN.findall(value)
    numbers = sum(token.isdigit() for token in tokens)
    if kind is Type.NUMBER:
        return kind.value, f"digits {len(key_of(value).text.partition('.')[0]) // 2}", *edges
    makeup = "no numbers" if not numbers else "only numbers" if numbers == len(tokens) else "some numbers"
    marks = sorted({f"has {mark}" for mark in _MARK.findall(value)})
    if value.count("(") != value.count(")"):
        marks.append("has a stray bracket")
    return makeup, f"length {bisect_left(_WORD_COUNTS, len(tokens))}", *edges, *marks


def _is_plain(sign: str) -> bool:
    return sign.isalnum() or sign in ".()\"'’!?"


@lru_cache(CACHED_TEXTS)
def _words(value: str) -> tuple[str, ...]:
    """A date, ISBN, phone number or URL is one word, its type. Numbers are alike if they are equally long."""
    kind = key_of(value).type
    if kind not in (Type.TEXT, Type.NUMBER):
        return (f"<{kind}>",)
    tokens = _TOKEN.findall(without_accents(value).casefold())
    return tuple("9" * len(token) if token.isdigit() else token for token in tokens)
