"""A PDF's pages as sheets for the reader of URLs, with all that geometry and fonts can tell it."""

from collections.abc import Iterator

import pypdfium2.raw as pdfium

from gleanery.udfs.pdf.annotations import Annotations
from gleanery.udfs.pdf.drawn import Underscores
from gleanery.udfs.pdf.flow import steps_from
from gleanery.udfs.pdf.glued import closes_symbol_brackets, own_end, own_start
from gleanery.udfs.pdf.glyph_codes import spelled, text_of
from gleanery.udfs.pdf.layout import layout_of
from gleanery.udfs.pdf.lines import Line, Lines
from gleanery.udfs.pdf.page import Page
from gleanery.udfs.urls.sheet import Gap, Layout, Sheet, Step, Word

# So many lines on each side show where the margin is.
_MARGIN_SAMPLE = 3
# In font sizes: the number of a line stands further from its text.
_NUMBER_GAP = 0.8
# Running heads alternate between left and right pages.
_NEIGHBOURS = (-1, 1, -2, 2)
_WINDOW = 2


class PdfSheet(Sheet):
    number: int

    def __init__(self, sheets: "Sheets", page: Page, number: int) -> None:
        super().__init__(text_of(page), number)
        self.page = page
        self.lines = Lines(page)
        self.annotations = Annotations(sheets.document, page)
        self._underscores = Underscores(page)
        self._sheets = sheets
        self._running: dict[int, bool] = {}

    def steps(self, word: Word, search: bool) -> list[Step]:
        return steps_from(self, word, search)

    def layout(self, first: Word, last: Word, step: Step) -> Layout:
        assert isinstance(step.word.sheet, PdfSheet)
        begins_here = first.sheet is self and self.lines.number_at(first.start) == self.lines.number_at(last.start)
        return layout_of(self, last, step.word.sheet, step.word, step.gap, begins_here)

    def spelling(self, word: Word) -> str:
        return spelled(self.page, word.start, word.text)

    def without_marks(self, word: Word, first: Word, leading: bool) -> Word:
        start = own_start(self.page, word.start, word.end) if leading else word.start
        end = own_end(self.page, start, word.end)
        last = start + len(self.text[start:end].rstrip(".,;")) - 1
        bracketed = last > start and first.sheet is self and closes_symbol_brackets(self.page, first.start - 1, last)
        return Word(self, start, last if bracketed else end)

    def target(self, word: Word) -> str | None:
        covering = self.annotations.over(word.middle)
        return covering[0].target if covering else None

    def underscores(self, last: Word, step: Step) -> int:
        end, other = self.page.glyph(last.end - 1), step.word.sheet
        assert isinstance(other, PdfSheet)
        if step.gap is Gap.NONE or (other is self and self.page.drawn_together(last.end - 1, step.word.start)):
            return 0
        start = other.page.glyph(step.word.start)
        if step.gap.is_space:
            return self._underscores.between(end, start)
        return self._underscores.after(end) + other._underscores.before(start)

    def underscore_follows(self, word: Word) -> bool:
        following = self.word_after(word.end)
        return bool(word.rest_of_line and following.text and self.underscores(word, Step(following, Gap.SPACE)))

    def neighbour(self, offset: int) -> "PdfSheet | None":
        return self._sheets.get(self.number + offset)

    def is_running(self, line: Line) -> bool:
        """Whether it is a running head or foot."""
        if line.start not in self._running:
            others = filter(None, map(self.neighbour, _NEIGHBOURS))
            self._running[line.start] = any(other.lines.repeats(line) for other in others)
        return self._running[line.start]

    def room_after(self, line: Line) -> float:
        """Between the end of a line and the right margin of its column."""
        near = self.lines.around(line, _MARGIN_SAMPLE)
        ends = (
            each.right for each in near if each.shares_column(line) and abs(each.drop_from(line)) < 2 * _MARGIN_SAMPLE
        )
        return max(ends, default=line.right) - line.right

    def first_word(self, line: Line) -> Word:
        """Past the line's number in the margin, if it has one."""
        word = self.word_at(line.start)
        if not word.text.isdigit() or word.end == line.start + len(line.text):
            return word
        second = self.word_after(word.end)
        apart = (self.page.gap(word.end - 1, second.start) or 0.0) > _NUMBER_GAP
        numbered = any(each.text[0].isdigit() for each in self.lines.around(line, 1))
        return second if apart and numbered else word


class Sheets:
    """The pages of a document in turn. Each is parsed once, and only a few are open at a time."""

    def __init__(self, document: pdfium.FPDF_DOCUMENT) -> None:
        self.document = document
        self.count: int = pdfium.FPDF_GetPageCount(document)
        self.failed: list[int] = []
        self._open: dict[int, PdfSheet | None] = {}
        self._current = 1

    def get(self, number: int) -> PdfSheet | None:
        """None if there is no such page, it cannot be opened, or it is too far from the one being read."""
        if number not in self._open and 1 <= number <= self.count and abs(number - self._current) <= _WINDOW:
            page = Page.load(self.document, number - 1)
            self._open[number] = PdfSheet(self, page, number) if page else None
        return self._open.get(number)

    def __iter__(self) -> Iterator[PdfSheet]:
        for number in range(1, self.count + 1):
            self._current = number
            if done := self._open.pop(number - _WINDOW - 1, None):
                done.page.close()
            if sheet := self.get(number):
                yield sheet
            else:
                self.failed.append(number)

    def close(self) -> None:
        for sheet in filter(None, self._open.values()):
            sheet.page.close()
        self._open.clear()
