"""The lines of a page, measured only when asked for."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property
from typing import NamedTuple

from gleanery.udfs.pdf.page import SAME_LINE, Glyph, Page
from gleanery.udfs.urls.sheet import SPACES

# The distance between baselines in font sizes: double spacing is up to 2.8.
NEXT_LINE = 2.9
# The space between paragraphs multiplies that distance by at least this.
EXTRA_LEADING = 1.2
# The deepest indent, in font sizes.
INDENT = 4.0
# Sizes that differ by more mark another kind of text. Typewriter fonts are often scaled by a tenth.
_SIZE_TOLERANCE = 0.13
_GUESSED_SIZE_TOLERANCE = 0.35
# A running head is drawn first or last, and an ordinary page has fewer characters than this.
_SEARCHED = 10_000
_MAX_OCCURRENCES = 4

_BLANKS = SPACES + "\r"
_LINE = re.compile(rf"[^{_BLANKS}\n\ufffe][^\n\ufffe]*\ufffe?")
_PAGE_NUMBERS_AND_SPACES = re.compile(r"(?<![^ ])\d+|(?<=[a-z])\d+$|\s")


class Line(NamedTuple):
    start: int
    text: str
    first: Glyph
    last: Glyph

    @property
    def left(self) -> float:
        return self.first.left

    @property
    def right(self) -> float:
        return self.last.right

    @property
    def main(self) -> Glyph:
        """A glyph that shows its baseline and size: either end may be a footnote mark."""
        return self.first if self.first.size >= self.last.size else self.last

    def drop_from(self, above: "Line") -> float:
        """The distance between the baselines, in font sizes."""
        return (above.main.base - self.main.base) / above.main.size

    def is_under(self, other: "Line") -> bool:
        """Whether it is near enough below the other, in the same column, to be the next of a paragraph."""
        same_way = self.main.turn == other.main.turn
        return same_way and SAME_LINE < self.drop_from(other) < NEXT_LINE and self.shares_column(other)

    def shares_column(self, other: "Line") -> bool:
        indented = abs(self.left - other.left) < INDENT * other.main.size
        return indented or (self.left < other.right and other.left < self.right)


def same_size(one: Glyph, other: Glyph, tolerance: float = _SIZE_TOLERANCE) -> bool:
    if not (one.size_is_stated and other.size_is_stated):
        tolerance = _GUESSED_SIZE_TOLERANCE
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
            start, text = self._matches[number].start(), self._matches[number][0].rstrip(_BLANKS)
            self._measured[number] = Line(start, text, *map(self._page.glyph, (start, start + len(text) - 1)))
        return self._measured[number]

    def number_at(self, index: int) -> int:
        return max(bisect_right(self._matches, index, key=re.Match.start) - 1, 0)

    def at(self, index: int) -> Line:
        return self[self.number_at(index)]

    def before(self, line: Line) -> Line | None:
        """The line above it, if the page draws that one just before."""
        number = self.number_at(line.start)
        return self[number - 1] if number and line.is_under(self[number - 1]) else None

    def after(self, line: Line) -> Line | None:
        """The line below it, if the page draws that one next."""
        number = self.number_at(line.start) + 1
        return self[number] if number < len(self) and self[number].is_under(line) else None

    def around(self, line: Line, reach: int) -> list[Line]:
        number = self.number_at(line.start)
        return [self[n] for n in range(max(number - reach, 0), min(number + reach + 1, len(self))) if n != number]

    @cached_property
    def from_top(self) -> list[Line]:
        return sorted((self[n] for n in range(len(self))), key=_depth)

    def between(self, high: float, low: float, most: int) -> list[Line]:
        """The first of those whose baselines lie in this range, from the top."""
        first = bisect_left(self.from_top, -high, key=_depth)
        return self.from_top[first : min(bisect_right(self.from_top, -low, key=_depth), first + most)]

    def repeats(self, line: Line) -> bool:
        """Whether this page has that line of another page at the same height, but for page numbers."""
        if len(line.text) > _SEARCHED:
            return False
        text, probe = self._page.text, max(re.split(r"\d+", line.text), key=len).strip()
        start = -1
        for _ in range(_MAX_OCCURRENCES if probe else 0):
            found = text.find(probe, start + 1, _SEARCHED)
            start = found if found >= 0 else text.find(probe, max(start + 1, len(text) - _SEARCHED))
            if start < 0:
                break
            other = self.at(start)
            if abs(other.drop_from(line)) < SAME_LINE and _wording(other) == _wording(line):
                return True
        return False

    @cached_property
    def end_in_spaces(self) -> bool:
        """Word processors keep the space at which they wrap a line. TeX does not."""
        return self._page.text.count(" \r\n") * 2 > len(self)

    @cached_property
    def are_hyphenated(self) -> bool:
        """More of them end in a hyphen than compounds and URLs would account for."""
        return self._page.text.count("\ufffe") > 2


def _depth(line: Line) -> float:
    return -line.main.base


def _wording(line: Line) -> str:
    return _PAGE_NUMBERS_AND_SPACES.sub("", line.text)
