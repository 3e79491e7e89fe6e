"""A PDF's pages as sheets for the reader of URLs, with all that geometry and fonts can tell it."""

import re
from collections.abc import Iterator

import pypdfium2.raw as pdfium

from gleanery.udfs.pdf.annotations import Annotations
from gleanery.udfs.pdf.drawn import Underscores
from gleanery.udfs.pdf.flow import steps_from
from gleanery.udfs.pdf.lines import INDENT, Line, Lines, same_size
from gleanery.udfs.pdf.page import Page
from gleanery.udfs.urls.sheet import Gap, Layout, Sheet, Step, Word

# In font sizes: how far a footnote mark is raised, and the least indent.
_RAISED = 0.2
_LEAST_INDENT = 0.5
# The space between paragraphs adds at least this share to the distance between baselines.
_EXTRA_LEADING = 1.25
# So many lines on each side show where the margin is.
_MARGIN_SAMPLE = 3
# Prose within so many characters shows the ordinary style.
_PROSE_REACH = 300
_PROSE_SAMPLE = 5
# Running heads alternate between left and right pages.
_PAGES_KEPT = 2

_PROSE_WORD = re.compile(r"(?<=\s)[A-Za-z][a-z]+[,.:]?(?= )")
_CONTROL = re.compile("[\x00-\x1f]")
# Bitmap fonts do not name their glyphs, so TeX's own codes show: the ligatures of OT1 and T1, and tildes.
_TEX_CODES = dict(zip("\x0b\x0c\x0e\x0f\x1b\x1c\x1d\x1e\x1f\x03\x18\x15", "ﬀﬁﬃﬄﬀﬁﬂﬃﬄ˜∼–", strict=True))


class PdfSheet(Sheet):
    def __init__(self, sheets: "Sheets", page: Page, number: int) -> None:
        # A carriage return that ends no line is OT1's code for `fl`; give it T1's.
        super().__init__(re.sub("\r(?!\n)", "\x1d", page.text), number)
        self.page = page
        self.lines = Lines(page)
        self.annotations = Annotations(sheets.document, page)
        self._underscores = Underscores(page)
        self._sheets = sheets
        self._number = number

    def neighbour(self, offset: int) -> "PdfSheet | None":
        return self._sheets.get(self._number + offset)

    def steps(self, word: Word) -> list[Step]:
        return steps_from(self, word)

    def spelling(self, word: Word) -> str:
        def glyph(control: re.Match[str]) -> str:
            is_bitmap = not self.page.font_name(word.start + control.start())
            return _TEX_CODES.get(control[0], control[0]) if is_bitmap else control[0]

        return _CONTROL.sub(glyph, word.text)

    def is_raised(self, index: int, beside: int) -> bool:
        mark, glyph = self.page.glyph(index), self.page.glyph(beside)
        return _RAISED * glyph.size < mark.base - glyph.base < glyph.size

    def target(self, word: Word) -> str | None:
        covering = self.annotations.over(word.middle)
        return covering[0].target if covering else None

    def underscores(self, last: Word, step: Step) -> int:
        if step.word.sheet is not self:
            return self._underscores.between(end := self.page.glyph(last.end - 1), end._replace(base=float("inf")))
        if step.gap is Gap.NONE or self.page.drawn_together(last.end - 1, step.word.start):
            return 0
        return self._underscores.between(self.page.glyph(last.end - 1), self.page.glyph(step.word.start))

    def layout(self, first: Word, last: Word, step: Step) -> Layout:
        word, other = step.word, step.word.sheet
        assert isinstance(other, PdfSheet)
        end, start = _last_letter(last), _first_letter(word)
        before, after = self.page.style(end), other.page.style(start)
        layout = Layout(
            keeps_url_style=before == after and self._is_set_off(end),
            changes_font=before.font != after.font,
            changes_colour=before.colour != after.colour,
            changes_size=not same_size(self.page.glyph(end), other.page.glyph(start)),
        )
        if step.gap in (Gap.NONE, Gap.SPACE):
            return layout._replace(after_ligature=self._ends_in_ligature(last))
        number = self.lines.number_at(last.start)
        width = other.page.glyph(word.end - 1).right - other.page.glyph(word.start).left
        room_left = self._room(number) > width + self.page.glyph(end).size
        return layout._replace(
            room_left=room_left,
            new_block=step.gap is Gap.LINE and self._begins_block(number, word, last != first),
            unspaced=not room_left and self.text.startswith("\r", last.end) and self.lines.end_in_spaces,
        )

    def fills_its_column(self, line: Line) -> bool:
        return (
            self._room(self.lines.number_at(line.start)) < (line.right - line.first.left) / 2 + INDENT * line.first.size
        )

    def _room(self, number: int) -> float:
        """Between the end of a line and the right margin of its column."""
        line = self.lines[number]
        reach = 2 * _MARGIN_SAMPLE * line.first.size
        near = self.lines.around(number, _MARGIN_SAMPLE, _MARGIN_SAMPLE)
        ends = (
            other.right
            for other in near
            if other.shares_column(line) and abs(other.first.base - line.first.base) < reach
        )
        return max(ends, default=line.right) - line.right

    def _begins_block(self, number: int, word: Word, line_goes_on: bool) -> bool:
        line, start = self.lines[number], self.page.glyph(word.start)
        if number == 0 or not line.is_under(above := self.lines[number - 1]):
            return False
        if line.first.base - start.base > _EXTRA_LEADING * (above.first.base - line.first.base):
            return True
        # A line further left follows the indented first line of a paragraph, or else begins an entry of a list.
        indent = _LEAST_INDENT * start.size
        is_first_line = not line_goes_on and line.first.left - above.first.left > indent
        return start.left < line.first.left - indent and not is_first_line

    def _is_set_off(self, index: int) -> bool:
        """Whether a character differs in font or colour from the prose around it."""
        words = [word.start() for word in _PROSE_WORD.finditer(self.text, max(index - _PROSE_REACH, 0), index)]
        sample = words[:: -max(len(words) // _PROSE_SAMPLE, 1)]
        style, glyph = self.page.style(index), self.page.glyph(index)
        if any(self.page.style(other) == style for other in sample):
            return False
        # Smaller sizes may have fonts of their own, so prose of another size shows nothing.
        return sum(same_size(self.page.glyph(other), glyph) for other in sample) > 1 or self._is_monospaced(index)

    def _is_monospaced(self, index: int) -> bool:
        near = self.text[max(index - 40, 0) : index + 1]
        stop = index + 1 - len(near) + near.rfind(".")
        if "." not in near or self.page.style(stop) != self.page.style(index):
            return False
        letter, point = self.page.glyph(index), self.page.glyph(stop)
        return point.right - point.left > 0.45 * letter.size

    def _ends_in_ligature(self, word: Word) -> bool:
        """PDFium spells a ligature out, giving each letter the whole glyph's place."""
        return word.text.endswith(("fi", "fl", "ff")) and self.page.box(word.end - 1) == self.page.box(word.end - 2)


def _first_letter(word: Word) -> int:
    return word.start + next((n for n, character in enumerate(word.text) if character.isalnum()), 0)


def _last_letter(word: Word) -> int:
    return word.end - 1 - next((n for n, character in enumerate(reversed(word.text)) if character.isalnum()), 0)


class Sheets:
    """The pages of a document in turn. Each is parsed once, and only a few are open at a time."""

    def __init__(self, document: pdfium.FPDF_DOCUMENT) -> None:
        self.document = document
        self.count: int = pdfium.FPDF_GetPageCount(document)
        self.failed: list[int] = []
        self._open: dict[int, PdfSheet | None] = {}

    def get(self, number: int) -> PdfSheet | None:
        if number not in self._open and 1 <= number <= self.count:
            page = Page.load(self.document, number - 1)
            self._open[number] = PdfSheet(self, page, number) if page else None
        return self._open.get(number)

    def __iter__(self) -> Iterator[PdfSheet]:
        for number in range(1, self.count + 1):
            if sheet := self.get(number):
                yield sheet
            else:
                self.failed.append(number)
            if done := self._open.pop(number - _PAGES_KEPT, None):
                done.page.close()

    def close(self) -> None:
        for sheet in filter(None, self._open.values()):
            sheet.page.close()
        self._open.clear()
