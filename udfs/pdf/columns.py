"""Where text goes on after the foot of a column: past footnotes, running heads, figures and tables."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from gleanery.udfs.pdf.lines import EXTRA_LEADING, INDENT, Line, same_size
from gleanery.udfs.pdf.page import SAME_LINE
from gleanery.udfs.urls.sheet import Gap, Step, Word

if TYPE_CHECKING:
    from gleanery.udfs.pdf.sheets import PdfSheet

# No page of a paper has more lines. Looking no further keeps the time linear on a map or a poster.
CROWD = 400
# How many blocks at the top of a column may turn out to be headings, tables or the like.
_MAX_OPENERS = 4
# Baselines further apart than this many font sizes are in different blocks, unless the text is spaced more widely.
_BLOCK_GAP = 1.6
# Footnotes and captions are at least this much smaller than the body.
_OTHER_SIZE = 0.04
# A page's first column begins in this share of its width.
_FIRST_COLUMN = 0.45
_LONGEST_PAGE_NUMBER = 4
# In font sizes: the next entry of a list, or the foot of the next column, is no further down.
_NEAR = 2.2

_CAPTION = re.compile(r"(?:fig(?:ure)?|tab(?:le)?|algorithm|listing|scheme|box)\b\.? ?[A-Z]?[\dIVX]", re.IGNORECASE)

_Likeness = Callable[[Line], bool]


def steps_past_the_foot(sheet: "PdfSheet", line: Line) -> list[Step]:
    """None unless the line is long enough to have been broken, and is the last of its kind in its column."""
    size = line.main.size
    if sheet.room_after(line) > (line.right - line.left) / 2 + INDENT * size:
        return []
    is_alike = _likeness(sheet, line)
    if _text_goes_on_below(sheet, line, is_alike):
        return []
    edge = max(line.right - INDENT * size, line.left + INDENT * size)
    beside = [each for each in sheet.lines.from_top[:CROWD] if each.left > edge and each.drop_from(line) < _NEAR]
    above = sheet.lines.before(line)
    block_gap = max(_BLOCK_GAP, EXTRA_LEADING * line.drop_from(above) if above else 0.0)
    steps = [Step(word, Gap.COLUMN) for word in islice(_openers(sheet, beside, is_alike, block_gap), _MAX_OPENERS)]
    if sum(map(is_alike, beside)) < _MAX_OPENERS and (overleaf := sheet.neighbour(1)):
        openers = _openers(overleaf, overleaf.lines.from_top[:CROWD], is_alike, block_gap)
        steps += (Step(word, Gap.PAGE) for word in islice(openers, _MAX_OPENERS))
    return steps


def _likeness(sheet: "PdfSheet", line: Line) -> _Likeness:
    """Body goes on in body and a footnote in footnotes, never in a rotated stamp."""
    above = sheet.lines.before(line)
    models = [line.last, line.main, *([above.main] if above and same_size(above.main, line.main) else [])]

    def is_alike(other: Line) -> bool:
        glyphs = (other.main, other.first) if not other.text[0].isdigit() or other.text.isdigit() else (other.main,)
        alike = any(same_size(glyph, model, _OTHER_SIZE) for glyph in glyphs for model in models)
        return alike and other.main.turn == line.last.turn

    return is_alike


def _text_goes_on_below(sheet: "PdfSheet", line: Line, is_alike: _Likeness) -> bool:
    """One line is not enough: it may be a footer that no other page has."""

    def lower(lines: Iterable[Line]) -> list[Line]:
        below = (each for each in lines if each.drop_from(line) > SAME_LINE and each.shares_column(line))
        return list(islice(_in_body(sheet, filter(is_alike, below)), 2))

    # The lines drawn next nearly always settle it, which saves measuring the whole page.
    found = lower(sheet.lines.around(line, 3))
    if len(found) < 2:
        found = lower(sheet.lines.between(line.main.base, float("-inf"), CROWD))
    return len(found) == 2 and not _CAPTION.match(found[0].text)


def _in_body(sheet: "PdfSheet", lines: Iterable[Line]) -> Iterator[Line]:
    """Less running heads and feet, and the numbers of pages and lines."""
    for line in lines:
        is_number = line.text.isdigit() and len(line.text) <= _LONGEST_PAGE_NUMBER
        if not (is_number and not _opens_text(sheet, line)) and not sheet.is_running(line):
            yield line


def _opens_text(sheet: "PdfSheet", number: Line) -> bool:
    """Whether a number alone on its line has text close below, as the end of a URL has."""
    below = sheet.lines.after(number)
    return below is not None and below.drop_from(number) < _NEAR and not below.text.isdigit()


def _openers(sheet: "PdfSheet", lines: list[Line], is_alike: _Likeness, block_gap: float) -> Iterator[Word]:
    """The first word of each block from the top of the leftmost column, as far as the first ordinary paragraph."""
    if not (alike := list(filter(is_alike, lines))):
        return
    left, right = min(line.left for line in alike), max(line.right for line in alike)
    limit = right if len(alike) < _MAX_OPENERS else left + _FIRST_COLUMN * (right - left)
    turn = alike[0].main.turn
    column = (line for line in lines if line.left < limit and line.right > left and line.main.turn == turn)
    above, past_caption = None, False
    for line in _in_body(sheet, column):
        if above is None or line.drop_from(above) > block_gap:
            if _CAPTION.match(line.text):
                past_caption = True
            elif is_alike(line):
                yield sheet.first_word(line)
        elif line.drop_from(above) > SAME_LINE and is_alike(line) and is_alike(above) and not past_caption:
            return
        above = line
