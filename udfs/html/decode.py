"""Bytes to text as a browser does it: byte order mark, then declared charset, then detection."""

import codecs
import re
from itertools import chain

import webencodings

# Browsers look at the first kilobyte, but start again when they meet a later declaration in the head.
DECLARATION_BYTES = 65_536
DETECTION_BYTES = 100_000
# At a time. Python widens all of a text for one character beyond Latin-1, and most short stretches have none.
_CHECKED_BYTES = 16_384

_COMMENT = re.compile(rb"<!--.*?(?:-->|\Z)", re.DOTALL)
_META = rb"<meta\s[^<>]{0,500}?charset"
_XML = rb"\A\s{0,100}<\?xml\s[^<>]{0,100}?encoding"
# Two patterns: as one they have no first character to look for, and are ten times as slow.
_IN_META, _IN_XML = (re.compile(rb"%b\s*=[\s\"']*([\w:.-]+)" % start, re.IGNORECASE) for start in (_META, _XML))
_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
# The Encoding Standard decodes these as supersets of what Python means by the same names.
_SUPERSETS = {"gbk": "gb18030", "shift_jis": "cp932", "euc-kr": "cp949", "big5": "big5hkscs"}
_WESTERN = "cp1252"
# The legacy encodings that browsers guess between.
_GUESSABLE = [_WESTERN, *_SUPERSETS.values(), "euc_jp", "koi8_r", "iso8859_2", "cp874"] + [
    f"cp125{digit}" for digit in "01345678"
]


def decode(content: bytes, charset: str | None = None) -> str:
    """The text of a page. `charset` is what HTTP or the corpus declared. Bad bytes become U+FFFD."""
    for mark, encoding in _MARKS.items():
        if content.startswith(mark):
            return content[len(mark) :].decode(encoding, "replace")
    if declared := _codec(charset) or _declared_inside(content):
        return content.decode(declared, "replace")
    try:
        # Not final: a capture may be cut in the middle of a character.
        return codecs.getincrementaldecoder("utf-8")().decode(content, final=False)
    except UnicodeDecodeError:
        return content.decode(detect_encoding(content), "replace")


def as_utf8(content: bytes, charset: str | None = None) -> bytes:
    """The same text in UTF-8. Most pages already are, and recoding them would add a sixth to the time of parsing."""
    is_marked = content.startswith(codecs.BOM_UTF8)
    if (is_marked or (_codec(charset) or _declared_inside(content)) in (None, "utf-8")) and _is_utf8(content):
        return content.removeprefix(codecs.BOM_UTF8)
    return decode(content, charset).encode("utf-8", "replace")


def _is_utf8(content: bytes) -> bool:
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        for start in range(0, len(content), _CHECKED_BYTES):
            decoder.decode(content[start : start + _CHECKED_BYTES])
        decoder.decode(b"", final=True)
    except UnicodeDecodeError:
        return False
    return True


def _codec(label: str | None) -> str | None:
    encoding = webencodings.lookup(label) if label else None
    if encoding is None or encoding.name in ("replacement", "x-user-defined"):
        return None
    return _SUPERSETS.get(encoding.name, encoding.codec_info.name)


def _declared_inside(content: bytes) -> str | None:
    head = _COMMENT.sub(b"", content[:DECLARATION_BYTES])
    for match in chain([_IN_XML.match(head)], _IN_META.finditer(head)):
        if match and (codec := _codec(match[1].decode("ascii"))):
            # A declaration that could be read as ASCII is not in UTF-16, whatever it says.
            return "utf-8" if codec.startswith("utf-16") else codec
    return None


def detect_encoding(content: bytes) -> str:
    import charset_normalizer  # slow to import, and few pages get this far

    # Markup is plain ASCII and would drown the evidence.
    telling = b" ".join(run for run in re.split(rb"[<>\n]", content) if not run.isascii())[:DETECTION_BYTES]
    if _reads_as_western(telling):
        return _WESTERN
    best = charset_normalizer.from_bytes(telling, cp_isolation=_GUESSABLE).best()
    return best.encoding if best else _WESTERN


def _reads_as_western(text: bytes) -> bool:
    """Western text has an accent here and there. Other scripts have runs of them, and other alphabets misfits."""
    high = len(re.findall(rb"[\x80-\xff]", text))
    in_runs = sum(map(len, re.findall(rb"[\x80-\xff]{3,}", text)))
    signs_in_words = re.search(r"[a-z][³¹±¶¼¾¿][a-z]", text.decode(_WESTERN, "replace"))
    return 4 * in_runs <= high and not signs_in_words
