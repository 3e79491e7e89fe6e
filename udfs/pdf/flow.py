"""Where the eye goes after a word: along the line, to the line below, or to the next column or page."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from gleanery.udfs.pdf.lines import INDENT, NEXT_LINE, SAME_LINE, Line, same_size
from gleanery.udfs.pdf.page import Glyph
from gleanery.udfs.urls.sheet import Gap, Step, Word

if TYPE_CHECKING:
    from gleanery.udfs.pdf.sheets import PdfSheet

# Gaps in font sizes. The tightest justified space is about 0.17, and the cells of a table are at least 1.2 apart.
_HAIRLINE = 0.12
_CELL_GAP = 1.15
_ALIGNED = 1.5
# How many blocks at the top of a column may turn out to be running heads or captions.
_MAX_OPENERS = 4
# How many words of a table's row are searched for the cell below.
_MAX_ROW_WORDS = 40

_CAPTION = re.compile(r"(?:fig(?:ure)?|tab(?:le)?|algorithm|listing|scheme|box)\b\.? ?[A-Z]?\d", re.IGNORECASE)


def steps_from(sheet: "PdfSheet", word: Word) -> list[Step]:
    """The words that may follow, the likeliest first. There are several only after the foot of a column."""
    following = sheet.word_after(word.end)
    if following.text and following.start == word.end and not word.text.endswith("\ufffe"):
        return []  # a footnote mark, or a second URL
    end = sheet.page.glyph(word.end - 1)
    gap = _gap_along_line(end, sheet.page.glyph(following.start)) if following.text else None
    if gap is not None and gap < _CELL_GAP:
        return [Step(following, Gap.NONE if gap < _HAIRLINE else Gap.SPACE)]
    number = sheet.lines.number_at(word.start)
    line = _up_to(sheet, sheet.lines[number], word)
    ends_cell = gap is not None and not (following.text.isdigit() and not following.rest_of_line)
    if below := _line_below(sheet, number, line):
        start = _cell_below(sheet, word, below, ends_cell) or (None if ends_cell else _first_word(sheet, below))
        if start:
            return [Step(start, Gap.LINE)]
    if ends_cell:  # or a space in a line that justification has stretched
        return [Step(following, Gap.SPACE)] if gap is not None and gap < INDENT else []
    return list(islice(_past_the_foot(sheet, line, end), _MAX_OPENERS))


def _gap_along_line(end: Glyph, start: Glyph) -> float | None:
    if end.turn != start.turn or abs(end.base - start.base) > SAME_LINE * end.size or start.right < end.left:
        return None
    return (start.left - end.right) / end.size if end.size else None


def _up_to(sheet: "PdfSheet", line: Line, word: Word) -> Line:
    """The line as far as the word, with the word's own baseline and size: it may begin with a footnote mark."""
    end = sheet.page.glyph(word.end - 1)
    left = min(line.first.left, sheet.page.glyph(word.start).left)
    return line._replace(first=end._replace(left=left), right=end.right)


def _line_below(sheet: "PdfSheet", number: int, line: Line) -> Line | None:
    def fits(other: Line) -> bool:
        in_margin = other.text.isdigit() and not line.first.left - line.first.size < other.right < line.right
        return other.is_under(line) and not in_margin

    if number + 1 < len(sheet.lines) and fits(sheet.lines[number + 1]):
        return sheet.lines[number + 1]
    base, size = line.first.base, line.first.size
    return next(filter(fits, sheet.lines.between(base, base - NEXT_LINE * size)), None)


def _first_word(sheet: "PdfSheet", line: Line) -> Word:
    """Past the line's number in the margin, if it has one."""
    word = sheet.word_at(line.start)
    if not word.text.isdigit() or word.end == line.start + len(line.text):
        return word
    second = sheet.word_after(word.end)
    gap = _gap_along_line(sheet.page.glyph(word.end - 1), sheet.page.glyph(second.start)) or 0.0
    return second if gap > _CELL_GAP * 0.7 else word


def _cell_below(sheet: "PdfSheet", word: Word, below: Line, ends_cell: bool) -> Word | None:
    """In a table drawn row by row, the word that starts the same cell on the next line."""
    start = sheet.page.glyph(word.start)
    if not ends_cell and not _starts_cell(sheet, word):
        return None
    candidate = sheet.word_at(below.start)
    for _ in range(_MAX_ROW_WORDS):
        offset = (sheet.page.glyph(candidate.start).left - start.left) / start.size
        if offset > -_ALIGNED:
            return candidate if offset < _ALIGNED and _starts_cell(sheet, candidate) else None
        candidate = sheet.word_after(candidate.end)
        if candidate.start >= below.start + len(below.text):
            break
    return None


def _starts_cell(sheet: "PdfSheet", word: Word) -> bool:
    before = sheet.text[max(word.start - 3, 0) : word.start]
    if not before.strip():
        return True
    previous = word.start - 1 - (len(before) - len(before.rstrip()))
    gap = _gap_along_line(sheet.page.glyph(previous), sheet.page.glyph(word.start))
    return gap is None or gap > _CELL_GAP


def _past_the_foot(sheet: "PdfSheet", line: Line, end: Glyph) -> Iterator[Step]:
    if not sheet.fills_its_column(line):
        return
    alike = [other for other in sheet.lines.from_top if _is_alike(sheet, other, end)]
    lower = (other for other in alike if other.first.base < end.base - end.size and other.shares_column(line))
    if sum(1 for _ in islice(_in_body(sheet, lower), 2)) > 1:  # one line may be a footer that no other page has
        return
    beside = [other for other in alike if other.first.left > line.right and other.first.base > end.base - end.size]
    steps = [Step(word, Gap.COLUMN) for word in _openers(sheet, beside)]
    yield from steps
    if len(beside) < _MAX_OPENERS and (overleaf := sheet.neighbour(1)):
        alike = [other for other in overleaf.lines.from_top if _is_alike(overleaf, other, end)]
        yield from (Step(word, Gap.PAGE) for word in _openers(overleaf, alike))


def _is_alike(sheet: "PdfSheet", line: Line, end: Glyph) -> bool:
    """Text of the same kind: body goes on in body and a footnote in footnotes, never in a rotated stamp."""
    if line.first.turn != end.turn:
        return False
    return same_size(sheet.page.glyph(_first_word(sheet, line).start), end)


def _in_body(sheet: "PdfSheet", lines: Iterator[Line]) -> Iterator[Line]:
    """Less running heads and feet, and page and line numbers."""
    for line in lines:
        others = filter(None, map(sheet.neighbour, (-1, 1, -2)))
        if not (line.text.isdigit() and len(line.text) < 5) and not any(other.lines.repeats(line) for other in others):
            yield line


def _openers(sheet: "PdfSheet", lines: list[Line]) -> Iterator[Word]:
    """The first word of each block from the top of the leftmost column, as far as the first ordinary paragraph."""
    if not lines:
        return
    left, right = min(line.first.left for line in lines), max(line.right for line in lines)
    column = (line for line in lines if line.first.left < left + 0.45 * (right - left) or len(lines) < _MAX_OPENERS)
    above, in_caption = None, False
    for line in _in_body(sheet, column):
        if above is None or above.first.base - line.first.base > _BLOCK_GAP * line.first.size:
            in_caption = bool(_CAPTION.match(line.text))
            if not in_caption:
                yield _first_word(sheet, line)
        elif not in_caption and above.first.base - line.first.base > SAME_LINE * line.first.size:
            return
        above = line


# Baselines further apart than this many font sizes are in different blocks.
_BLOCK_GAP = 1.7
