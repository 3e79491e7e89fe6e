"""Index files, cut into stretches that tasks read by themselves."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import IO, NamedTuple, cast

from pyarrow import fs

from gleanery.udfs.audit.cdx import Layout, is_header, read_entry, url_key
from gleanery.udfs.faults import UsageError
from gleanery.udfs.limits import MEGABYTE
from gleanery.udfs.location import location, resolve

# Some hundred thousand lines, or a few seconds of work.
STRETCH_BYTES = 64 * MEGABYTE
# A line holds a URL twice, and at times the body of a POST.
MAX_LINE_BYTES = MEGABYTE

_SUFFIXES = (".cdx", ".cdxj", ".cdx.gz", ".cdxj.gz")
_GZIP = b"\x1f\x8b"


@dataclass(frozen=True)
class Stretch:
    """The lines that begin within these bytes. A compressed file is one stretch, with no end."""

    place: str
    layout: Layout
    start: int = 0
    end: int | None = None


class Indexed(NamedTuple):
    """A capture, or else what is wrong with a stretch."""

    key: str | None = None
    replay_path: str | None = None
    moment: datetime | None = None
    usable: bool | None = None
    source_path: str | None = None
    kind: str | None = None
    message: str | None = None


def list_stretches(typed: Sequence[str], size: int = STRETCH_BYTES) -> list[Stretch]:
    """Raises UsageError for what is no index, since every URL would then seem never to have been archived."""
    stretches: list[Stretch] = []
    for place, length in dict(file for name in typed for file in _files(location(name))).items():
        layout = _layout(place)
        if _is_compressed(place):
            stretches.append(Stretch(place, layout))
        else:
            stretches += (Stretch(place, layout, start, start + size) for start in range(0, length, size))
    return stretches


def read_stretch(stretch: Stretch) -> Iterator[Indexed]:
    unread, example = 0, ""
    try:
        for line in _lines(stretch):
            if entry := read_entry(line, stretch.layout):
                if key := url_key(entry.url if "://" in entry.url else f"http://{entry.url}"):
                    yield Indexed(key, entry.replay_path, entry.moment, entry.usable)
            elif line and not is_header(line):
                unread, example = unread + 1, example or line[:100]
    except OSError as error:
        yield Indexed(source_path=stretch.place, kind="corrupt", message=str(error))
    if unread:
        message = f"Lines that are neither CDX nor CDXJ were left out: {unread:,}, the first being {example!r}."
        yield Indexed(source_path=stretch.place, kind="malformed", message=message)


def _files(place: str) -> list[tuple[str, int]]:
    store, path = resolve(place)
    found = store.get_file_info(path)
    if found.type == fs.FileType.File:
        return [(place, found.size or 0)]
    if found.type == fs.FileType.NotFound:
        raise UsageError(f"The index {place} does not exist.")
    below = store.get_file_info(fs.FileSelector(path, recursive=True))
    indexes = [file for file in below if file.is_file and file.path.lower().endswith(_SUFFIXES)]
    if not indexes:
        raise UsageError(f"{place} holds no file that ends in {', '.join(_SUFFIXES)}.")
    return sorted((place + file.path.removeprefix(path), file.size or 0) for file in indexes)


def _layout(place: str) -> Layout:
    try:
        first = next(filter(None, _lines(Stretch(place, Layout()))), "")
    except OSError as error:
        raise UsageError(f"Cannot read the index {place}: {error}") from error
    if (layout := Layout.of(first)) is None:
        seen = f"it begins {first[:60]!r}" if first else "it is empty"
        raise UsageError(f"{place} is not a CDX or CDXJ index with original URLs: {seen}.")
    return layout


def _is_compressed(place: str) -> bool:
    store, path = resolve(place)
    with store.open_input_file(path) as file:
        return file.read(len(_GZIP)) == _GZIP


def _open(stretch: Stretch, position: int) -> IO[bytes]:
    store, path = resolve(stretch.place)
    if _is_compressed(stretch.place):
        stream = store.open_input_stream(path, compression="gzip")
    else:
        stream = store.open_input_file(path)
        stream.seek(position)
    return io.BufferedReader(cast(io.RawIOBase, stream), MEGABYTE)


def _lines(stretch: Stretch) -> Iterator[str]:
    # From one byte early, so that what is passed over as the rest of an earlier line is never a whole line.
    position, at_line_start = max(stretch.start - 1, 0), stretch.start == 0
    with _open(stretch, position) as stream:
        while (stretch.end is None or position < stretch.end) and (line := stream.readline(MAX_LINE_BYTES)):
            if at_line_start:
                yield line.decode(errors="replace").lstrip("\ufeff").strip()
            position, at_line_start = position + len(line), line.endswith(b"\n")
