"""The lines of a page, measured only when asked for."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property
from typing import NamedTuple

from gleanery.udfs.pdf.page import Glyph, Page

# Distances between baselines, in font sizes: a superscript is nearer, and double spacing is about 2.4.
SAME_LINE = 0.6
NEXT_LINE = 2.9
# The deepest indent, in font sizes.
INDENT = 4.0
# Sizes that differ by more mark another kind of text. Typewriter fonts are often scaled by a tenth.
_SIZE_TOLERANCE = 0.13
_GUESSED_SIZE_TOLERANCE = 0.35

_LINE = re.compile(r"[^\s\ufffe][^\n\ufffe]*\ufffe?")


class Line(NamedTuple):
    start: int
    text: str
    first: Glyph
    right: float

    def is_under(self, other: "Line") -> bool:
        """Whether it is near enough below the other, in the same column, to be the next of a paragraph."""
        size = other.first.size
        return (
            self.first.turn == other.first.turn
            and SAME_LINE * size < other.first.base - self.first.base < NEXT_LINE * size
            and self.shares_column(other)
        )

    def shares_column(self, other: "Line") -> bool:
        indented = abs(self.first.left - other.first.left) < INDENT * other.first.size
        return indented or (self.first.left < other.right and other.first.left < self.right)


def same_size(one: Glyph, other: Glyph) -> bool:
    tolerance = _SIZE_TOLERANCE if one.size_is_stated and other.size_is_stated else _GUESSED_SIZE_TOLERANCE
    return abs(one.size - other.size) <= tolerance * max(one.size, other.size)


class Lines:
    """In the order in which the page draws them, which is mostly the order of reading."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._measured: dict[int, Line] = {}

    @cached_property
    def _matches(self) -> list[re.Match[str]]:
        return list(_LINE.finditer(self._page.text))

    def __len__(self) -> int:
        return len(self._matches)

    def __getitem__(self, number: int) -> Line:
        if number not in self._measured:
            match = self._matches[number]
            self._measured[number] = self.part(match.start(), match[0].rstrip())
        return self._measured[number]

    def part(self, start: int, text: str) -> Line:
        return Line(start, text, self._page.glyph(start), self._page.glyph(start + len(text) - 1).right)

    def number_at(self, index: int) -> int:
        return max(bisect_right(self._matches, index, key=re.Match.start) - 1, 0)

    def around(self, number: int, before: int, after: int) -> list[Line]:
        return [self[n] for n in range(max(number - before, 0), min(number + after + 1, len(self))) if n != number]

    @cached_property
    def from_top(self) -> list[Line]:
        return sorted((self[n] for n in range(len(self))), key=_depth)

    def between(self, high: float, low: float) -> list[Line]:
        """Those whose baselines lie in this range, from the top."""
        lines = self.from_top
        return lines[bisect_left(lines, -high, key=_depth) : bisect_right(lines, -low, key=_depth)]

    def repeats(self, line: Line) -> bool:
        """Whether this page has that line of another page in the same place, but for its numbers."""
        numbers = self._by_wording.get(_wording(line.text), ())
        return any(abs(self[n].first.base - line.first.base) < SAME_LINE * line.first.size for n in numbers)

    @cached_property
    def _by_wording(self) -> dict[str, list[int]]:
        numbers: dict[str, list[int]] = {}
        for number, match in enumerate(self._matches):
            numbers.setdefault(_wording(match[0]), []).append(number)
        return numbers

    @cached_property
    def end_in_spaces(self) -> bool:
        """Word processors keep the space at which they wrap a line. TeX does not."""
        return self._page.text.count(" \r\n") * 2 > len(self)


def _depth(line: Line) -> float:
    return -line.first.base


_NUMBERS_AND_SPACES = dict.fromkeys(b"0123456789 \r")


def _wording(text: str) -> str:
    return text.translate(_NUMBERS_AND_SPACES)
