"""What the letters on both sides of a gap say about whether a URL goes on across it."""

import re

from gleanery.udfs.urls.ends import FILE, trim
from gleanery.udfs.urls.hosts import PLAIN_SUFFIXES, authority, is_whole_host
from gleanery.udfs.urls.seam import HINT, SIGN, STRONG, SURE, Seam
from gleanery.udfs.urls.sheet import Gap
from gleanery.udfs.urls.words import FUNCTION_WORDS, Vocabulary

_GAP_ODDS = {
    Gap.NONE: SURE,
    Gap.SPACE: -STRONG - HINT,
    Gap.WIDE: -SURE - HINT,
    Gap.LINE: 0.0,
    Gap.COLUMN: -HINT,
    Gap.PAGE: -HINT,
}

_UNFINISHED_DOI = re.compile(r"doi\.org/(?:10?\.?\d*/?|10\.\d+/(?:j|journal)\.(?:[a-z]+\.)?)?$")
_UNFINISHED_ARXIV = re.compile(r"arxiv\.org/(?:(?:abs|pdf)/(?:\d{4}\.|[a-z-]+/)?)?$")
# Folders and hosts that are hardly ever cited for themselves.
_EXPECTS_MORE = re.compile(
    r"/(?:wiki|abs|pubmed|records?|articles?|licenses|packages?|issues|handle"
    r"|(?:github|gitlab)\.com(?:/[\w-]+)?|orcid\.org|youtu\.be|bit\.ly|osf\.io)/$"
)
UNFINISHED = re.compile(rf"[_=&~+#-]$|%[\dA-F]?$|\([^()]{0, 40}$|{_UNFINISHED_DOI.pattern}|{_UNFINISHED_ARXIV.pattern}")

_ACADEMIC_SITE = re.compile(r"http://[^/]*(?:\.edu(?:\.\w\w)?|\.ac\.\w\w|\b(?:cs|math|uni|tu)[.-][^/]*)/")
_USER_FOLDER = re.compile(r"(?!and/)[a-z]\w{1,15}/")
_ANOTHER_HOST = re.compile(r"(?:[a-z][a-z0-9-]+\.)+(?:com|org|net|edu|gov)(?:/|$)")
_NOT_LATIN = re.compile(r"[\u0370-\u1cff\u2e80-\ud7ff]")

_ANY_HEAD = "http://host/"  # lets a tail be trimmed as the end of a URL is
_SIGNS = "/?#&=_%~.-"
_LEADING_SIGN = re.compile(rf"[{_SIGNS}]+\w|/$")
_ABBREVIATION = re.compile(r"(?:[^\W\d]{1,2}\.-?)+[^\W\d]?")
_LABEL = re.compile(r"[^\W\d]+:(?:$|\d(?!.*[=&:])|[a-z-]+/)")
_DATE = re.compile(r"\d{1,4}([/.-])(?:\d{1,2}|[A-Z][a-z]{2})\1\d{2,4}")
_LIST_NUMBER = re.compile(r"[1-9]\d{0,2}(?:\.\d{1,2})*[.)]?")
_YEAR = re.compile(r"(?:19|20)\d\d[a-z]?")
_NAME = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)?")
_RUN_TOGETHER = re.compile(r"[a-z]{3}[A-Z][a-z]")  # which McKay and mRNA are not
_LETTER_SPACED = re.compile(r"(?:[!-~] ){6}")  # as publishers print a URL that may break after any letter
_SIGN_APART = re.compile(rf"[{_SIGNS}](?: |$|[a-z])")
_AFTER_URL = re.compile(r"[(\[.,;]|(?:last )?(?:accessed|retrieved|visited|cited)|PMID", re.IGNORECASE)
_CLOSER = {"(": ")", "[": "]", "<": ">", "{": "}", "“": "”", '"': '"', "⟨": "⟩", "〈": "〉"}


def wording_odds(seam: Seam, vocabulary: Vocabulary) -> float:
    start = authority(seam.head)
    if start.end() == len(seam.head) and not seam.tail.startswith(("/", ":")):
        return _gap_odds(seam) + _host_odds(start["host"], seam)
    return _gap_odds(seam) + _head_odds(seam, vocabulary) + _tail_odds(seam, vocabulary)


def has_lost_tilde(seam: Seam) -> bool:
    """TeX prints a tilde that is not escaped as a space, which shows in the address of an academic's home page."""
    is_lone_space = seam.gap is Gap.SPACE and not seam.spaces
    return is_lone_space and bool(_ACADEMIC_SITE.fullmatch(seam.head) and _USER_FOLDER.match(seam.tail))


def _gap_odds(seam: Seam) -> float:
    """Some typesetters stretch a URL around its signs, so each space in it makes the next one less surprising."""
    at_sign = seam.head.endswith(tuple(_SIGNS)) or seam.tail.startswith(tuple(_SIGNS))
    if not (seam.gap.is_space and at_sign and seam.spaces):
        return _GAP_ODDS[seam.gap]
    return _GAP_ODDS[Gap.SPACE] + SIGN * min(seam.spaces, 2)


def _host_odds(host: str, seam: Seam) -> float:
    """Inside a host, the list of public suffixes all but decides."""
    joined = authority(seam.head + seam.tail)["host"]
    added = joined[len(host) :].rstrip(".")
    has_path = "/" in seam.tail
    is_prose = not has_path and (added.istitle() or (added in FUNCTION_WORDS and seam.tail == added))
    if seam.gap is Gap.NONE:
        return -SURE - HINT if is_prose and host.endswith(".") and is_whole_host(host[:-1]) else 0.0
    becomes_whole = is_whole_host(authority(trim(seam.head + seam.tail))["host"]) and is_whole_host(joined.rstrip("."))
    if is_whole_host(host.rstrip(".")):
        if seam.tail in (".", "-") and seam.rest_of_line[:1].islower():  # stretched, so only the layout can tell
            return HINT
        return _longer_host_odds(host, added, seam.tail) if becomes_whole and not is_prose else -SURE
    is_stretched = _SIGN_APART.match(seam.rest_of_line)
    if is_prose and host.endswith(".") and "." not in added and not is_stretched:
        return -SIGN
    if becomes_whole:
        return SURE + SIGN
    return SURE if joined.endswith((".", "-")) or has_path or is_stretched else -HINT


def _longer_host_odds(host: str, added: str, tail: str) -> float:
    """For a host that is whole both with and without what the tail adds."""
    has_path = "/" in tail
    suffix = host.rstrip(".").rpartition(".")[2]
    if suffix in PLAIN_SUFFIXES:  # only a country can follow, as in .com.au
        is_country = len(added.lstrip(".")) == 2 and (host.endswith(".") or added.startswith("."))
        return SIGN + SIGN * has_path if is_country else -STRONG
    if suffix + added in PLAIN_SUFFIXES:  # as in `.co` and `m`
        return SURE
    if _ABBREVIATION.fullmatch(tail) and "." in added:
        return -SURE
    return SURE if has_path or "." in added or added in PLAIN_SUFFIXES else SIGN


def _head_odds(seam: Seam, vocabulary: Vocabulary) -> float:
    head, tail = seam.head, seam.tail
    if UNFINISHED.search(head):
        return SURE
    if has_lost_tilde(seam):
        return STRONG
    if head.endswith("/") and tail.startswith("~"):
        return SIGN
    if FILE.search(head.rstrip(".")):
        goes_on = tail.startswith(("?", "#")) or (FILE.search(head + tail.rstrip(".,;)")) and len(tail) < 5)
        return 0.0 if goes_on else -STRONG - HINT
    if head.endswith("/"):
        return SIGN if _EXPECTS_MORE.search(head) else 0.0
    if head.endswith((").", "/.")):
        return -SURE - SIGN
    if head.endswith((",", ";")):  # URLs that have such signs mostly have several, or a query
        return -SIGN if head.count(head[-1]) > 1 or (head[-1] == ";" and "=" in tail) else -SURE - SIGN
    if head.endswith("."):
        return STRONG if FILE.fullmatch("." + tail.rstrip(".,;)")) and tail.islower() else -HINT
    if not seam.gap.is_space and vocabulary.splits_a_word(head, tail):
        return SIGN
    return -HINT


def _tail_odds(seam: Seam, vocabulary: Vocabulary) -> float:
    tail = trim(f"{_ANY_HEAD}{seam.tail}x").removeprefix(_ANY_HEAD).removesuffix("x").rstrip(".,;:!?'") or seam.tail
    closing = seam.tail[len(tail) :]
    closes = STRONG if _CLOSER.get(seam.opener, " ") in closing else 0.0
    if (odds := _spaced_out_odds(seam, closing)) is not None or (odds := _telling_odds(tail, seam)) is not None:
        return odds
    if tail.replace(".", "").isdigit() and (odds := _number_odds(tail, closing, seam)) is not None:
        return odds + closes / 2
    if _NAME.fullmatch(tail):
        return _word_odds(tail, closing, seam, vocabulary) + closes * (tail not in FUNCTION_WORDS)
    return _shape_odds(tail) + closes


def _spaced_out_odds(seam: Seam, closing: str) -> float | None:
    """For the pieces of a URL that is printed with spaces around its signs or letters; None for the rest."""
    if len(seam.tail) == 1 and seam.tail in _SIGNS.replace("/", ""):
        return STRONG if seam.spaces and seam.gap.is_space else -HINT
    if not closing and _SIGN_APART.match(seam.rest_of_line) and (seam.spaces or seam.rest_of_line[0] in "./_"):
        return SIGN
    return STRONG if seam.gap.is_break and _LETTER_SPACED.match(f"{seam.tail} {seam.rest_of_line}") else None


def _telling_odds(tail: str, seam: Seam) -> float | None:
    """For tails whose form says what they are, whatever follows; None for the rest."""
    if _LABEL.match(seam.tail) or (_ABBREVIATION.fullmatch(seam.tail.rstrip(",;:")) and "." in tail):
        return -STRONG
    if _NOT_LATIN.search(tail) and seam.head.isascii() and not seam.head.endswith(("/wiki/", "=")):
        return -SURE
    if _ANOTHER_HOST.match(tail):  # which is also how archives and code hosts name folders
        return HINT if seam.head.endswith(tuple(_SIGNS.replace(".", ""))) else -STRONG
    if _LEADING_SIGN.match(tail):
        return STRONG + HINT
    return -HINT if _DATE.fullmatch(tail) and "doi.org/" not in seam.head else None


def _number_odds(number: str, closing: str, seam: Seam) -> float | None:
    """For numbers that have another use at the start of a line; None for the rest."""
    in_number = seam.head.rstrip(".")[-1].isdigit()
    if _YEAR.fullmatch(number):
        return 0.0 if in_number and not seam.head.endswith(".") else -SIGN
    closes_bracket = closing.startswith(")") and (seam.opener == "(" or "." in number)
    if _LIST_NUMBER.fullmatch(number + closing.strip(",;")) and not closes_bracket:
        if not seam.rest_of_line or closing.endswith((",", ";")) or _AFTER_URL.match(seam.rest_of_line):
            return HINT + HINT * in_number
        sentence_follows = closing == "." and seam.rest_of_line.split()[0].lower() in FUNCTION_WORDS
        if sentence_follows and seam.head[-1].isdigit() and not seam.counts_on:
            return SIGN
        if seam.rest_of_line[0].islower() and not closing and not seam.rest_of_line.startswith("of "):
            return SIGN * seam.head[-1].isdigit() - HINT  # not the number of an entry, a footnote or a page
        return -STRONG
    return None


def _word_odds(word: str, closing: str, seam: Seam, vocabulary: Vocabulary) -> float:
    is_fragment = len(word) == 1 or (len(word) == 2 and closing == "." and seam.head[-1].isalpha())
    if word.lower() in FUNCTION_WORDS and not (is_fragment and (closing or not seam.rest_of_line)):
        return -STRONG
    ends_line = not seam.rest_of_line
    ends_phrase = ends_line or bool(closing) or bool(_AFTER_URL.match(seam.rest_of_line))
    if _RUN_TOGETHER.search(word):
        return SIGN if ends_phrase else HINT / 2
    if word[0].isupper():
        is_last = closing.startswith((")", "]", ">")) or ((closing == "." or ends_line) and word not in vocabulary)
        return HINT / 2 if is_last and closing != "," and seam.head.endswith("/") else -SIGN
    if seam.head.endswith("."):  # no sentence begins in lower case
        return SIGN if ends_phrase else HINT / 2
    unknown = HINT * (not seam.gap.is_space and not vocabulary.is_used(word))
    return unknown + (HINT + HINT * ends_line if ends_phrase else -SIGN)


def _shape_odds(tail: str) -> float:
    """Signs that prose lacks, each telling more than the last."""
    if not any(map(str.isalnum, tail)):
        return -SIGN
    if re.fullmatch(r"[^\W\d_]+/[^\W\d_]+", tail):  # also the shape of `and/or`
        return -SIGN if FUNCTION_WORDS.issuperset(tail.split("/")) else SIGN
    marks = len(re.findall(r"[/_=%&?#]", tail)) + bool(FILE.search(tail))
    if marks:
        return STRONG + HINT * min(marks - 0.5, 2)
    if re.fullmatch(r"[A-Z][a-z]+\d*(?:[,.][A-Za-z.]*)*|\d+[A-Z][a-z]+|\d+(?:st|nd|rd|th)", tail):
        return -SIGN  # a name, or a word with its footnote mark
    return SIGN + HINT * (len(re.findall(r"[.-]|\d+", tail)) > 2)
