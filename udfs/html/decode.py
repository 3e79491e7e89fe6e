"""Bytes to text as a browser does it: byte order mark, then declared charset, then detection."""

import codecs
import re

import webencodings

# Browsers look at the first kilobyte, but start again when they meet a later declaration in the head.
DECLARATION_BYTES = 65_536
DETECTION_BYTES = 100_000

_COMMENT = re.compile(rb"<!--.*?(?:-->|\Z)", re.DOTALL)
_META = rb"<meta\s[^<>]{0,500}?charset"
_XML = rb"\A\s{0,100}<\?xml\s[^<>]{0,100}?encoding"
_DECLARATION = re.compile(rb"(?:%b|%b)\s*=[\s\"']*([\w:.-]+)" % (_META, _XML), re.IGNORECASE)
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


def _codec(label: str | None) -> str | None:
    encoding = webencodings.lookup(label) if label else None
    if encoding is None or encoding.name in ("replacement", "x-user-defined"):
        return None
    return _SUPERSETS.get(encoding.name, encoding.codec_info.name)


def _declared_inside(content: bytes) -> str | None:
    for match in _DECLARATION.finditer(_COMMENT.sub(b"", content[:DECLARATION_BYTES])):
        if codec := _codec(match[1].decode("ascii")):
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
