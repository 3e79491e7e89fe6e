"""What is known of an attribute before any page is read: what it is called, and what its values look like."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from gleanery.udfs.html.outline import CAPTION_LENGTH, Outline, Text
from gleanery.udfs.html.tree import Element
from gleanery.udfs.values.keys import CACHED_TEXTS, Type, key_of
from gleanery.udfs.values.meaning import without_accents
from gleanery.udfs.values.profile import Profile
from gleanery.udfs.wrappers.hooks import NAMING_ATTRIBUTES

# A class further up than this names a region, not a value.
NAMED_LEVELS = 3
# A caption may name an attribute if it has half its words in common with a label.
LEAST_LIKENESS = 0.5
# Names and titles are mostly made of words that no sample has, so a value without a known word keeps this much fit.
UNKNOWN_WORDS = 0.25

_WORD = re.compile(r"[^\W\d_]+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ENDING = re.compile(r"(?<=\w{3})(?:ings?|ers?|ors?|ions?|ed|es|e|s)\Z")
_FILLERS = frozenset({"by", "of", "the", "s", "a", "on", "in"})
# What a page's heading is, whatever the page is about.
_HEADING_STEMS = frozenset({"titl", "nam", "headlin"})


class Known(NamedTuple):
    """What travels to the executors of an attribute. It is small however large the dictionary is."""

    name: str
    labels: tuple[str, ...]
    sample: tuple[str, ...]  # of the dictionary
    size: int


class Target:
    def __init__(self, known: Known, is_subject: bool) -> None:
        """`is_subject` says that it names what a page is about, so that a page's heading is likely to be its value."""
        self.name, self.profile, self.is_subject = known.name, Profile(known.sample, known.size), is_subject
        self._labels = [stems for label in known.labels if (stems := _stems(label))]
        self.look = lru_cache(CACHED_TEXTS)(self.profile.look)
        self.called = lru_cache(CACHED_TEXTS)(self._called)

    def fit(self, values: Sequence[str]) -> float:
        """How much these look like the dictionary's values."""
        return sum(look.shape * (UNKNOWN_WORDS + look.words) for look in map(self.look, values)) / len(values)

    def _called(self, caption: str) -> float:
        """The share of words that a caption and the nearest label have in common."""
        stems = _stems(caption)
        return max((_likeness(stems, label) for label in self._labels), default=0.0) if stems else 0.0

    def named_in(self, markup: frozenset[str]) -> float:
        """The share of the nearest label's words that are among those of some classes and ids."""
        return max((len(label & markup) / len(label) for label in self._labels), default=0.0)


@lru_cache(1)
def targets_of(attributes: tuple[Known, ...]) -> dict[str, Target]:
    """Made once in each process, so that what they remember serves all its pages."""
    subject = max(attributes, key=_claim_to_subject, default=None)
    return {known.name: Target(known, known is subject and any(_claim_to_subject(known))) for known in attributes}


def _claim_to_subject(known: Known) -> tuple[bool, int]:
    """It is called a name or a title. Failing that it has the most texts, since each item has its own."""
    is_called_so = any(stems and stems <= _HEADING_STEMS for stems in map(_stems, known.labels))
    texts = sum(key_of(value).type is Type.TEXT for value in known.sample)
    return is_called_so, known.size if 2 * texts > len(known.sample) else 0


def captions(text: Text, outline: Outline) -> list[str]:
    """What may name a text: what stands before it or before its list, its own start, and its column's heading."""
    found = (text.before, text.run[0].before, outline.column_heading(text.parent))
    own, colon, _ = text.value[:CAPTION_LENGTH].partition(":")
    if colon and own:
        return [own]
    # An earlier text with a colon inside has named its own value.
    return [caption.value for caption in found if caption and ":" not in caption.value.rstrip(":")]


def markup_words(element: Element) -> frozenset[str]:
    """The stems in the classes and ids around an element."""
    names: list[str] = []
    around: Element | None = element
    for _ in range(NAMED_LEVELS):
        if around is not None:
            names += [value for name, value in around.items() if name == "class" or name in NAMING_ATTRIBUTES]
            around = around.getparent()
    return _stems(" ".join(names))


@lru_cache(CACHED_TEXTS)
def _stems(text: str) -> frozenset[str]:
    words = _WORD.findall(without_accents(_CAMEL_HUMP.sub(" ", text)).casefold())
    return frozenset(_ENDING.sub("", word) for word in words if word not in _FILLERS)


def _likeness(caption: frozenset[str], label: frozenset[str]) -> float:
    if len(caption) != len(label) and sorted("".join(caption)) == sorted("".join(label)):
        return 1.0  # "Web site" and "website"
    return len(caption & label) / max(len(caption), len(label))
