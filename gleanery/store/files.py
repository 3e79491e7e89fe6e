"""Whole files, on this machine or in an object store. A reader finds a file complete or not at all."""

import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pyarrow as pa
from pyarrow import fs

from gleanery.udfs.location import is_local, resolve

UNFINISHED = ".unfinished"
_DRAFT = re.compile(rf"\..+\.[0-9a-f]{{8}}{re.escape(UNFINISHED)}")


def read(place: str) -> bytes | None:
    """The file's content, or None if there is no such file."""
    if not is_file(place):
        return None
    store, path = resolve(place)
    with store.open_input_stream(path, compression=None) as stream:
        return stream.read()


def write(place: str, content: bytes | pa.Buffer) -> None:
    with writing(place) as stream:
        stream.write(content)


@contextmanager
def writing(place: str) -> Iterator[pa.NativeFile]:
    """A stream to a file that appears, safe on disk, when the block ends."""
    store, path = resolve(place)
    if not is_local(place):
        with store.open_output_stream(path, compression=None) as stream:
            yield stream
        return
    target = Path(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}{UNFINISHED}")
    try:
        with pa.OSFile(str(draft), "wb") as stream:
            yield stream
            os.fsync(stream.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def is_draft(name: str) -> bool:
    """Whether `writing` began a file of this name."""
    return _DRAFT.fullmatch(name.rpartition("/")[2]) is not None


def copy(source: str, target: str) -> None:
    """Copy within one store. A local file is shared where it can be, as no file is ever written twice."""
    store, path = resolve(source)
    if is_local(source):
        Path(target).parent.mkdir(parents=True, exist_ok=True)
        with suppress(OSError):
            os.link(source, target)
            return
    store.copy_file(path, resolve(target)[1])


def describe(place: str) -> fs.FileInfo:
    store, path = resolve(place)
    return store.get_file_info(path)


def exists(place: str) -> bool:
    return describe(place).type != fs.FileType.NotFound


def is_file(place: str) -> bool:
    return describe(place).type == fs.FileType.File


def below(folder: str) -> dict[str, fs.FileInfo]:
    """The files at any depth below a folder, by their paths within it, in order."""
    store, path = resolve(folder)
    found = store.get_file_info(fs.FileSelector(path, allow_not_found=True, recursive=True))
    inside = {info.path[len(path) :].lstrip("/"): info for info in found if info.type == fs.FileType.File}
    return dict(sorted(inside.items()))


def remove(place: str) -> None:
    store, path = resolve(place)
    with suppress(FileNotFoundError):
        store.delete_file(path)


def remove_empty_folders(folder: str) -> None:
    if is_local(folder):
        for inner, _, _ in os.walk(folder, topdown=False):
            with suppress(OSError):
                os.rmdir(inner)
