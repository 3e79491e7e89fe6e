"""A user's file as a stream of bytes or of lines, whatever its compression, encoding and line ends."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any, cast

import pyarrow as pa

from gleanery.udfs.faults import UsageError
from gleanery.udfs.html.decode import DETECTION_BYTES, detect_encoding
from gleanery.udfs.limits import MEGABYTE
from gleanery.udfs.location import resolve

# Far above any row of a list or of metadata, and small enough that a file with no line ends is refused at once.
MAX_LINE = 16 * MEGABYTE
_HEAD_BYTES = 4096

_PACKED_SUFFIX = re.compile(r"\.(?:gz|gzip|bz2|xz|zst|zstd)$")
_UNPACKERS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": lambda packed: gzip.GzipFile(fileobj=packed),
    rb"BZh[1-9]1AY&SY": bz2.BZ2File,
    rb"\xfd7zXZ\x00": lzma.LZMAFile,
    rb"\x28\xb5\x2f\xfd": lambda packed: pa.CompressedInputStream(packed, "zstd"),
}
# The mark of UTF-32 starts with that of UTF-16, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_NOT_TEXT = {
    b"PK\x03\x04": "a workbook or a zip archive",
    b"\xd0\xcf\x11\xe0": "a workbook or another Office file",
    b"%PDF-": "a PDF",
    b"{\\rtf": "rich text",
}
# The name of an error handler. Lines pasted from an older file leave a few Western bytes among UTF-8.
_STRAY_BYTES = "gleanery-stray-bytes"


def suffix(place: str) -> str:
    """The lower-case extension under any that tells the compression."""
    name = _PACKED_SUFFIX.sub("", place.rpartition("/")[2].lower())
    return name.rpartition(".")[2] if "." in name else ""


@contextmanager
def open_bytes(place: str) -> Iterator["io.BufferedReader[Any]"]:
    """The file's content, unpacked. Failures to read it, within the block too, become UsageError."""
    store, path = resolve(place)
    try:
        with io.BufferedReader(cast(io.RawIOBase, store.open_input_stream(path, compression=None))) as stream:
            head = stream.peek(_HEAD_BYTES)
            unpack = next((unpack for magic, unpack in _UNPACKERS.items() if re.match(magic, head)), None)
            yield io.BufferedReader(unpack(stream)) if unpack else stream
    except FileNotFoundError:
        raise UsageError(f"There is no file {place}.") from None
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise UsageError(f"Cannot read {place}: {error}") from error


def text_lines(place: str) -> Iterator[str]:
    """Each line, ending in a line feed unless it is the last."""
    encoding = _encoding(place)
    with open_bytes(place) as stream:
        text = io.TextIOWrapper(stream, encoding, _STRAY_BYTES if encoding == "utf-8" else "replace")
        while line := text.readline(MAX_LINE):
            if len(line) == MAX_LINE:
                raise UsageError(f"{place} has a line of more than {MAX_LINE:,} characters.")
            # Files that were joined have a byte order mark in the middle, and DOS ends a file with Ctrl-Z.
            yield line.lstrip("\ufeff\x1a").replace("\0", "")


def _encoding(place: str) -> str:
    with open_bytes(place) as stream:
        head = stream.peek(_HEAD_BYTES)[:_HEAD_BYTES]
        for mark, encoding in _MARKS.items():
            if head.startswith(mark):
                return encoding
        for magic, what in _NOT_TEXT.items():
            if head.startswith(magic):
                raise UsageError(f"{place} is {what}; save it as CSV or plain text.")
        # UTF-16 has a zero beside each line feed at least. A damaged export has a stray one, or padding.
        is_wide = 2 * head.replace(b"\0\0", b"").count(0) > head.count(b"\n")
        return _wide_encoding(head, place) if is_wide else _narrow_encoding(stream)


def _wide_encoding(head: bytes, place: str) -> str:
    """UTF-16 with no mark shows by a zero in every other byte, at least around separators and line ends."""
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if 4 * min(even, odd) > max(even, odd):
        raise UsageError(f"{place} is not a text file.")
    return "utf-16-be" if even > odd else "utf-16-le"


def _narrow_encoding(stream: IO[bytes]) -> str:
    """UTF-8, unless most lines that go beyond ASCII are not. The first such line may come at the very end."""
    valid, invalid, evidence = 0, 0, bytearray()
    while len(evidence) < DETECTION_BYTES and valid < DETECTION_BYTES and (block := stream.read(MEGABYTE)):
        if block.isascii():
            continue
        for line in (block + stream.readline(MEGABYTE)).splitlines(keepends=True):
            if line.isascii():
                continue
            try:
                line.decode()
                valid += 1
            except UnicodeDecodeError:
                invalid += 1
                evidence += line
    return "utf-8" if valid >= invalid else detect_encoding(bytes(evidence))


def _as_western(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_STRAY_BYTES, _as_western)
