"""Which strings are words, judged by the document's own prose, so that it works in any language."""

import re

from gleanery.udfs.urls.characters import LIGATURES, UNREADABLE

# What follows a URL in a sentence or a reference. A URL's last segment is hardly ever one of these.
FUNCTION_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a an the and or but nor for of to in on at by as is are was were be been has have had can may will would
        with from that which where when while this these those it its we our they their not also if so than then
        under using via into after before see last accessed retrieved visited viewed cited available online
        acesso acessado consultado consulté abgerufen zugriff und et y e""",
    )
)
# So common in URLs that they count as words even where the document never uses them.
_URL_WORDS = frozenset(
    re.findall(
        r"\w+",
        """about archive article biology category content database dataset default department detail developer
        document documentation download education english example files general github history index information
        journal library manual medicine national office overview package paper people product profile program project
        public publication reference release report research resource science search service software source
        sourceforge standard statistics support system technology tutorial university version wikipedia""",
    )
)
# Endings that typesetters carry over to the next line, and that are not words themselves.
_ENDING = re.compile(r"(?:[ts]ions?|ments?|ings?|i?ty|i?ties|ences?|ances?|tures?|tives?|tional|ical|ology|ogy|ware)")
# A shorter word can turn up by chance across the seam of two others.
_TELLING_LENGTH = 7
_LONGEST_WORD = 24


class Vocabulary:
    def __init__(self) -> None:
        self._unread: list[str] = []
        self._tokens: set[str] = set()

    def add(self, text: str) -> None:
        self._unread.append(text)

    def __contains__(self, word: str) -> bool:
        # Most documents never ask. Splitting at spaces alone leaves out the ends of lines, where fragments stand.
        while self._unread:
            self._tokens.update(self._unread.pop().lower().replace(" \r", "\r").split(" "))
        word = word.lower()
        if word in FUNCTION_WORDS or word.removesuffix("s") in _URL_WORDS or word in _URL_WORDS:
            return True
        return not self._tokens.isdisjoint((word, f"{word},", f"{word}.", f"{word}s"))

    def splits_a_word(self, before: str, after: str) -> bool:
        """Whether a break between these two strings falls inside a word."""
        left = re.split(r"[\W\d_]", before[-_LONGEST_WORD:])[-1]
        right = re.split(r"[\W\d_]|(?<=[a-z])(?=[A-Z])", after[:_LONGEST_WORD])[0]
        if not left or not right or (right[0].isupper() and not left.isupper()):
            return False
        if left + right in self:
            return (left + right).removesuffix("s") in _URL_WORDS or not (left in self and right in self)
        if _ENDING.fullmatch(right):
            return True
        if left in self or right in self:
            return False
        return any(
            left[-i:] + right[:j] in self
            for i in range(2, len(left) + 1)
            for j in range(max(2, _TELLING_LENGTH - i), len(right) + 1)
        )

    def guess_ligatures(self, url: str) -> str:
        """Fill an unreadable glyph with the ligature that makes a word, where one does."""

        def guess(match: re.Match[str]) -> str:
            words = (match[0].replace(UNREADABLE, ligature) for ligature in LIGATURES)
            return next((word for word in words if word in self), match[0])

        return re.sub(rf"[a-zA-Z{UNREADABLE}]+", guess, url) if UNREADABLE in url else url
