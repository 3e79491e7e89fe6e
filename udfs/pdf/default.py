"""The default method: read each URL off the page as a person would, then hold it against the annotations."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from gleanery.udfs.pdf.annotations import Annotation
from gleanery.udfs.pdf.reconcile import Setting, reconcile
from gleanery.udfs.pdf.sheets import PdfSheet
from gleanery.udfs.pdf.targets import is_relative, target_url
from gleanery.udfs.urls.link import Link, Source
from gleanery.udfs.urls.reader import Reader, Reading
from gleanery.udfs.urls.sentence import readable, sentence_around
from gleanery.udfs.urls.sheet import Word
from gleanery.udfs.urls.spelling import essence, skeleton
from gleanery.udfs.urls.twins import settle_twins

# An annotation is nearly always a real link, but nothing on the page confirms it.
_ANNOTATION_CONFIDENCE = 0.95
_FOLLOWING = 80
# Finding the words under an annotation means a pass over the page, so past this many on a page it is left out.
_MAX_DESCRIBED = 500
# A URL has one annotation a line, or one a piece. Comparing it with more would only serve a hostile file.
_MAX_TARGETS = 20


def default_links(sheets: Iterable[PdfSheet], identifiers: bool) -> list[Link]:
    return settle_twins(list(_links(sheets, identifiers)))


def _links(sheets: Iterable[PdfSheet], identifiers: bool) -> Iterator[Link]:
    reader = Reader(identifiers)
    accounted: set[tuple[int, str]] = set()  # pages, and their targets that printed links stand for
    seen: set[str] = set()
    for sheet in sheets:
        for reading in reader.read(sheet):
            link = _printed_link(reading, accounted)
            seen.add(essence(link.url))
            yield link
        for count, (target, annotations) in enumerate(sheet.annotations.by_target.items()):
            if (sheet.number, target) in accounted or not (url := target_url(target)) or essence(url) in seen:
                continue
            words = _words_under(sheet, annotations[0]) if count < _MAX_DESCRIBED else None
            if unprinted := _unprinted_link(url, target, sheet, words):
                seen.add(essence(url))
                yield unprinted


def _printed_link(reading: Reading, accounted: set[tuple[int, str]]) -> Link:
    """Adds the targets that the link stands for to `accounted`."""
    covering: dict[str, dict[Annotation, PdfSheet]] = {}
    for word in reading.words:
        assert isinstance(word.sheet, PdfSheet)
        for annotation in word.sheet.annotations.over(word.middle):
            covering.setdefault(annotation.target, {})[annotation] = word.sheet
    link, last = reading.link(), reading.words[-1]
    following = reading.loose_end + last.sheet.text[last.end : last.end + _FOLLOWING]
    for target, annotations in islice(covering.items(), _MAX_TARGETS):
        if url := target_url(target):
            more_covered = url != link.url and _covers_more(target, annotations, last)
            if reconciled := reconcile(link, url, Setting(following, more_covered)):
                link = reconciled
                accounted.update((sheet.number, target) for sheet in annotations.values())
    return link


def _covers_more(target: str, annotations: dict[Annotation, PdfSheet], last: Word) -> bool:
    """Whether the target has further rectangles, on this page or the next, or one that reaches past the last word."""
    sheet = last.sheet
    assert isinstance(sheet, PdfSheet)
    pages = {*annotations.values(), *filter(None, [sheet, sheet.neighbour(1)])}
    if sum(len(page.annotations.by_target.get(target, ())) for page in pages) > len(annotations):
        return True
    glyph, following = sheet.page.glyph(last.end - 1), sheet.word_after(last.end)
    if following.text and sheet.target(following) == target:
        return True
    # The line may have run off the page, and lost its end there.
    boxes = (each.box.upright(glyph.turn) for each in sheet.annotations.over(last.middle) if each.target == target)
    return any(box.right > glyph.right + glyph.size for box in boxes)


def _words_under(sheet: PdfSheet, annotation: Annotation) -> Word | None:
    span = sheet.annotations.span_under(annotation)
    return Word(sheet, *span) if span else None


def _unprinted_link(url: str, target: str, sheet: PdfSheet, words: Word | None) -> Link | None:
    """For a target behind plain words, a bare name or a picture."""
    label = readable(words.text) if words else ""
    is_spelled = skeleton(label) == skeleton(url)
    if is_relative(target) and not is_spelled:
        return None
    link = Link(url, label, sheet.number, Source.ANNOTATION, confidence=_ANNOTATION_CONFIDENCE)
    if is_spelled:
        link = replace(link, source=Source.BOTH, confidence=1.0)
    return replace(link, sentence=sentence_around(words, words.text, words)) if words else link
