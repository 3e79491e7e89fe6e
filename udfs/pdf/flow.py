"""Where the eye goes after a word: along the line, to the line below, or on to the next column or page."""

from typing import TYPE_CHECKING

from gleanery.udfs.pdf.columns import steps_past_the_foot
from gleanery.udfs.pdf.lines import INDENT, NEXT_LINE, Line, same_size
from gleanery.udfs.pdf.page import CELL_GAP, HAIRLINE
from gleanery.udfs.urls.sheet import Gap, Step, Word

if TYPE_CHECKING:
    from gleanery.udfs.pdf.sheets import PdfSheet

# In font sizes: how far apart the lines of one cell may begin.
_ALIGNED = 1.5
# Single spacing puts baselines less than so many font sizes apart.
_SINGLE_SPACING = 1.5
# How many words of a table's row are searched for the cell below.
_MAX_ROW_WORDS = 40


def steps_from(sheet: "PdfSheet", word: Word, search: bool) -> list[Step]:
    """The words that may follow, the likeliest first. Without `search`, only those that the page draws next."""
    following = sheet.word_after(word.end)
    if following.text and following.start == word.end and not word.text.endswith("\ufffe"):
        return []  # a footnote mark, or a second URL
    gap = sheet.page.gap(word.end - 1, following.start) if following.text else None
    if gap is not None and gap < CELL_GAP:
        return [Step(following, Gap.NONE if gap < HAIRLINE else Gap.SPACE)]
    line = sheet.lines.at(word.start)._replace(last=sheet.page.glyph(word.end - 1))
    if gap is None and not search:
        below = sheet.lines.after(line)
        return _steps_from_line_end(sheet, word, line)[:1] if below and same_size(line.main, below.main) else []
    if gap is None:
        return _steps_from_line_end(sheet, word, line)
    along = Step(following, Gap.WIDE)
    if following.text.isdigit() and not following.rest_of_line:  # perhaps the line's number
        return [*_steps_from_line_end(sheet, word, line), along]
    below = _line_below(sheet, line)
    cell = _cell_below(sheet, word, below) if below else None
    return [Step(cell, Gap.LINE), along] if cell and _ends_cell(sheet, cell) else [along]


def _steps_from_line_end(sheet: "PdfSheet", word: Word, line: Line) -> list[Step]:
    if sheet.is_running(line):
        below = sheet.lines.after(line)
        return [Step(sheet.first_word(below), Gap.LINE)] if below and sheet.is_running(below) else []
    below = _line_below(sheet, line)
    if not below:
        return steps_past_the_foot(sheet, line)
    cell = _cell_below(sheet, word, below) if _starts_cell(sheet, word) else None
    step = Step(cell or sheet.first_word(below), Gap.LINE)
    if _is_same_paragraph(sheet, line, below):
        return [step]
    return [*([] if sheet.is_running(below) else [step]), *steps_past_the_foot(sheet, line)]


def _is_same_paragraph(sheet: "PdfSheet", line: Line, below: Line) -> bool:
    """Or the next of the same text, rather than a footnote or a page's footer."""
    if not same_size(line.main, below.main):
        return False
    if below.drop_from(line) < _SINGLE_SPACING:
        return True
    return same_size(line.main, below.main, 0.03) and not sheet.is_running(below)


def _line_below(sheet: "PdfSheet", line: Line) -> Line | None:
    size = line.main.size

    def fits(other: Line) -> bool:
        # The number of a line stands in the margin, and that of a page in the middle or at the right.
        astray = other.right < line.left - INDENT * size or other.left > line.left + INDENT * size
        in_margin = other.right < line.left and len(other.text) < 4 and not sheet.lines.after(line)
        return other.is_under(line) and not (other.text.isdigit() and (astray or in_margin))

    if (drawn_next := sheet.lines.after(line)) and fits(drawn_next):
        return drawn_next
    return next(filter(fits, sheet.lines.lower_than(line, NEXT_LINE)), None)


def _cell_below(sheet: "PdfSheet", word: Word, below: Line) -> Word | None:
    """In a table drawn row by row, the word that starts the same cell on the next line."""
    start = sheet.page.glyph(word.start)
    candidate = sheet.word_at(below.start)
    for _ in range(_MAX_ROW_WORDS):
        offset = (sheet.page.glyph(candidate.start).left - start.left) / start.size
        if offset > -_ALIGNED:
            return candidate if offset < _ALIGNED and _starts_cell(sheet, candidate) else None
        candidate = sheet.word_after(candidate.end)
        if candidate.start >= below.start + len(below.text):
            break
    return None


def _ends_cell(sheet: "PdfSheet", word: Word) -> bool:
    following = sheet.word_after(word.end)
    return not following.text or _starts_cell(sheet, following) or following.text.startswith(("(", "["))


def _starts_cell(sheet: "PdfSheet", word: Word) -> bool:
    before = sheet.text[max(word.start - 3, 0) : word.start]
    if not before.strip():
        return True
    gap = sheet.page.gap(word.start - 1 - (len(before) - len(before.rstrip())), word.start)
    return gap is None or gap > CELL_GAP
