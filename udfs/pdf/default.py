"""The default method: read each URL off the page as a person would, then hold it against the annotations."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import pypdfium2.raw as pdfium

from gleanery.udfs.pdf.annotations import Annotation
from gleanery.udfs.pdf.reconcile import reconcile, target_url
from gleanery.udfs.pdf.sheets import PdfSheet
from gleanery.udfs.urls.link import Link, Source
from gleanery.udfs.urls.reader import Reader, Reading
from gleanery.udfs.urls.sentence import readable, sentence_around
from gleanery.udfs.urls.sheet import Word
from gleanery.udfs.urls.spelling import essence

# An annotation is nearly always a real link, but nothing on the page confirms it.
_ANNOTATION_CONFIDENCE = 0.95
_FOLLOWING = 80
# Finding the words under an annotation means a pass over the page, so past this many on a page it is left out.
_MAX_DESCRIBED = 500
_MAX_WORDS_UNDER = 300


def default_links(sheets: Iterable[PdfSheet], identifiers: bool) -> Iterator[Link]:
    reader = Reader(identifiers)
    accounted: set[Annotation] = set()
    seen: set[str] = set()
    for sheet in sheets:
        for reading in reader.read(sheet):
            link = _printed_link(reading, accounted)
            seen.add(essence(link.url))
            yield link
        for count, annotation in enumerate(sheet.annotations.all):
            if annotation not in accounted and (url := target_url(annotation.target)) and essence(url) not in seen:
                seen.add(essence(url))
                link = Link(url, "", sheet.number, Source.ANNOTATION, confidence=_ANNOTATION_CONFIDENCE)
                yield _described(link, sheet, annotation) if count < _MAX_DESCRIBED else link


def _printed_link(reading: Reading, accounted: set[Annotation]) -> Link:
    """Adds the annotations that the link stands for to `accounted`."""
    covering: dict[Annotation, None] = {}
    for word in reading.words:
        assert isinstance(word.sheet, PdfSheet)
        covering |= dict.fromkeys(word.sheet.annotations.over(word.middle))
    urls = {target: target_url(target) for target in dict.fromkeys(annotation.target for annotation in covering)}
    last = reading.words[-1]
    following = reading.loose_end + last.sheet.text[last.end : last.end + _FOLLOWING]
    link, absorbed = reconcile(reading.link(), filter(None, urls.values()), following or "\n")
    accounted.update(annotation for annotation in covering if urls[annotation.target] in absorbed)
    return link


def _described(link: Link, sheet: PdfSheet, annotation: Annotation) -> Link:
    """With the words under the annotation, and their sentence."""
    left, bottom, right, top = annotation.box
    middle, reach = (bottom + top) / 2, min(top - bottom, right - left) / 2
    first, last = (
        pdfium.FPDFText_GetCharIndexAtPos(sheet.page.characters, x, middle, reach, reach) for x in (left + 2, right - 2)
    )
    if not 0 <= first <= last < first + _MAX_WORDS_UNDER:
        return link
    words = Word(sheet, first, last + 1)
    return replace(link, as_printed=readable(words.text), sentence=sentence_around(words, words.text, words))
