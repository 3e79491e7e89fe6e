"""Reading each URL of a sheet from its start to its end, word by word."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from gleanery.udfs.urls.accept import is_url
from gleanery.udfs.urls.characters import UNREADABLE, mend_characters
from gleanery.udfs.urls.ends import cut_short, trim
from gleanery.udfs.urls.hyphens import is_typesetters_hyphen
from gleanery.udfs.urls.joins import (
    BEST_LAYOUT,
    annotation_odds,
    counts_on,
    is_finished,
    is_possible,
    layout_odds,
    may_have_underscore,
)
from gleanery.udfs.urls.link import Link, Repair, Source
from gleanery.udfs.urls.normalise import MAX_URL_LENGTH, normalise
from gleanery.udfs.urls.seam import HINT, STRONG, SURE, Seam
from gleanery.udfs.urls.sentence import sentence_around
from gleanery.udfs.urls.sheet import SPACES, Gap, Layout, Sheet, Step, Word
from gleanery.udfs.urls.starts import Start, find_starts
from gleanery.udfs.urls.wording import has_lost_tilde, wording_odds
from gleanery.udfs.urls.words import Vocabulary

# Some publishers put a space after every letter of a URL, and such URLs reach a few hundred letters.
_MAX_WORDS = 400
# What is cut off here is too long for a URL even so.
_LONGEST_WORD = 2 * MAX_URL_LENGTH
_GAP_REPAIRS = {
    Gap.NONE: Repair.SPACE,
    Gap.SPACE: Repair.SPACE,
    Gap.WIDE: Repair.SPACE,
    Gap.LINE: Repair.LINE_BREAK,
    Gap.COLUMN: Repair.COLUMN_BREAK,
    Gap.PAGE: Repair.PAGE_BREAK,
}
# What is left of the confidence after a repair that involves a guess.
_TRUST = {Repair.HYPHEN: 0.9, Repair.SCHEME: 0.97, Repair.CHARACTER: 0.95, Repair.DAMAGED: 0.2}
# And of a URL that ends in a hyphen, which nearly always means that its rest was not found.
_STUMP_TRUST = 0.3


@dataclass
class Reading:
    """One URL as far as it has been read."""

    url: str
    printed: str
    words: list[Word]
    repairs: list[Repair]
    confidence: float = 1.0
    target: str | None = None  # of the annotation over its first word
    spaces: int = 0  # how many it has been read across
    loose_end: str = field(default="", init=False)  # what was trimmed off

    def link(self) -> Link:
        first, last = self.words[0], self.words[-1]
        repairs = tuple(dict.fromkeys(self.repairs))
        confidence = self.confidence * math.prod(_TRUST.get(repair, 1.0) for repair in repairs)
        confidence *= _STUMP_TRUST if self.url.endswith("-") else 1.0
        printed = self.printed[: len(self.printed) - len(self.loose_end)].rstrip()
        sentence = sentence_around(first, self.printed, last)
        return Link(self.url, printed, first.sheet.number, Source.TEXT, repairs, round(confidence, 3), sentence)


class _Join(NamedTuple):
    """A way in which a URL might go on."""

    odds: float
    step: Step
    word: Word  # the step's, less footnote marks
    seam: Seam
    underscores: int
    repairs: list[Repair]
    layout: Layout


class Reader:
    """Reads the sheets of one document, in order."""

    def __init__(self, identifiers: bool) -> None:
        self._identifiers = identifiers
        self._vocabulary = Vocabulary()
        self._taken: defaultdict[int | None, set[int]] = defaultdict(set)

    def read(self, sheet: Sheet) -> Iterator[Reading]:
        self._vocabulary.add(sheet.text)
        done = 0
        for start in find_starts(sheet.text, self._identifiers):
            if start.begin < done or start.begin in self._taken[sheet.number]:
                continue
            reading = self._begin(sheet, start)
            done = reading.words[-1].end
            while len(reading.words) < _MAX_WORDS and len(reading.url) <= MAX_URL_LENGTH and self._extend(reading):
                pass
            if self._finish(reading, start):
                for word in reading.words[1:]:
                    self._taken[word.sheet.number].update(range(word.start, word.end))
                yield reading
        self._taken.pop(sheet.number, None)

    def _begin(self, sheet: Sheet, start: Start) -> Reading:
        # The scheme may itself be broken, and the word that the URL goes on from is then its last piece.
        lead = sheet.text[start.begin : start.body]
        split = start.begin + 1 + max(map(lead.rfind, SPACES + "\n\ufffe"))
        whole = Word(sheet, split, min(sheet.word_at(start.body).end, start.body + _LONGEST_WORD))
        first = Word(sheet, start.begin, start.begin + len(lead.split()[0])) if split > start.begin else whole
        word = sheet.without_marks(whole, first, leading=start.bare)
        body, repairs = mend_characters(sheet.spelling(Word(sheet, max(start.body, word.start), word.end)))
        if start.repair:
            repairs.insert(0, start.repair)
        if word != whole:
            repairs.append(Repair.FOOTNOTE_MARK)
        words = [word] if first == whole else [first, word] if word.text else [first]
        printed = _as_printed(Word(sheet, words[0].start, words[-1].end))
        spaces = lead.count(" ") - lead.count(" \r")
        return Reading(start.prefix + body, printed, words, repairs, target=sheet.target(words[0]), spaces=spaces)

    def _extend(self, reading: Reading) -> bool:
        last = reading.words[-1]
        if cut_short(reading.url) != reading.url:
            return False
        steps = last.sheet.steps(last, search=not is_finished(reading.url, reading.target))
        joins = (self._weigh(reading, step, -HINT * rank) for rank, step in enumerate(steps))
        if not (join := max(filter(None, joins), key=lambda join: join.odds, default=None)):
            return False
        reading.confidence /= 1 + math.exp(-abs(join.odds))
        if join.odds > 0:
            self._append(reading, join)
        return join.odds > 0

    def _weigh(self, reading: Reading, step: Step, odds: float) -> _Join | None:
        first, last, sheet = reading.words[0], reading.words[-1], step.word.sheet
        if step.word.start in self._taken[sheet.number] or step.word.end - step.word.start > MAX_URL_LENGTH:
            return None
        word = sheet.without_marks(step.word, first, leading=False)
        tail, repairs = mend_characters(sheet.spelling(word))
        if reading.url.endswith("://"):
            tail = tail.lstrip("/") or tail
        opener = first.sheet.text[first.start - 1 : first.start]
        seam = Seam(reading.url, tail, step.gap, word.rest_of_line, opener, reading.spaces, counts_on(last, word))
        if may_have_underscore(seam, reading.target) and (underscores := last.sheet.underscores(last, step)):
            return _Join(SURE + odds, step, word, seam, underscores, [*repairs, Repair.UNDERSCORE], Layout())
        if not is_possible(seam):
            return None
        odds += wording_odds(seam, self._vocabulary) + annotation_odds(reading.target, seam, word)
        if step.gap.is_break and -SURE < odds < STRONG and tail[-1].isalnum() and sheet.underscore_follows(word):
            odds = STRONG  # whatever the word is alone, it is the start of a name
        layout = last.sheet.layout(first, last, step) if odds > -BEST_LAYOUT else Layout()
        return _Join(odds + layout_odds(layout, step.gap), step, word, seam, 0, repairs, layout)

    def _append(self, reading: Reading, join: _Join) -> None:
        within_line, drawn = not join.step.gap.is_break, "_" * join.underscores
        reading.repairs += join.repairs
        if not (drawn and within_line):
            reading.repairs.append(_GAP_REPAIRS[join.step.gap])
        if join.word != join.step.word:
            reading.repairs.append(Repair.FOOTNOTE_MARK)
        if not drawn and is_typesetters_hyphen(join.seam, join.layout, self._vocabulary):
            reading.url = reading.url[:-1]
            reading.repairs.append(Repair.HYPHEN)
        if not drawn and has_lost_tilde(join.seam):
            reading.url += "~"
            reading.repairs.append(Repair.TILDE)
        reading.url += drawn + join.seam.tail
        reading.printed += ((drawn or " ") if within_line else drawn + "\n") + _as_printed(join.word)
        reading.words.append(join.word)
        reading.spaces += join.step.gap.is_space and not drawn

    def _finish(self, reading: Reading, start: Start) -> bool:
        """Trim and normalise the URL; false if there is none."""
        url = trim(reading.url)
        reading.loose_end = reading.url[len(url) :]
        url = self._vocabulary.guess_ligatures(url)
        if UNREADABLE not in reading.url[: len(reading.url) - len(reading.loose_end)]:
            reading.repairs = [repair for repair in reading.repairs if repair is not Repair.DAMAGED]
        if not is_url(url, start) or not (normal := normalise(url)):
            return False
        reading.url = normal
        return True


def _as_printed(word: Word) -> str:
    return word.text.replace("\ufffe", "-").replace("\r\n", "\n")
