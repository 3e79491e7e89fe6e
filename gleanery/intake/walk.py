"""The files that one source names, each with the site or collection that its folder gives it."""

import os
import re
import stat
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from pyarrow import fs

from gleanery.store import files
from gleanery.store.result import MANIFEST, STATE, Result
from gleanery.udfs.faults import UsageError
from gleanery.udfs.item import Kind
from gleanery.udfs.location import is_local, location, resolve

_WILDCARD = re.compile(r"[*?\[]")


class Obstacle(NamedTuple):
    failed: bool
    kind: str
    message: str


class Node(NamedTuple):
    """A file or folder."""

    place: str
    is_folder: bool = False
    size: int = 0
    stamp: str = ""  # changes when the content does
    obstacle: Obstacle | None = None  # why it will not be opened

    @property
    def name(self) -> str:
        return self.place.rpartition("/")[2]


class SourceFile(NamedTuple):
    node: Node
    group: str
    name: str
    loose: bool  # no subfolder names its group


def walk(typed: str, kind: Kind | None, out: str) -> Iterator[SourceFile]:
    """Raises UsageError if the source names nothing."""
    place = location(typed)
    if (top := _node(place)) is not None:
        root, nodes = (place if top.is_folder else place.rpartition("/")[0]), [top]
        _refuse_other_results(top, typed)
    elif _WILDCARD.search(place):
        root = _fixed_folder(place)
        nodes = _outermost(_matches(root, place[len(root) + 1 :].split("/"), out))
        if not nodes:
            raise UsageError(f"No file matches {typed}.")
    else:
        raise UsageError(f"There is no file or folder {typed}.")
    for start in nodes:
        for node in _files(start, kind, out, frozenset()):
            group, slash, name = node.place[len(root) + 1 :].partition("/")
            yield SourceFile(node, group if slash else root.rpartition("/")[2], name or node.name, loose=not slash)


def real(place: str) -> str:
    """With its links followed."""
    return os.path.realpath(place) if is_local(place) else place


def _refuse_other_results(top: Node, typed: str) -> None:
    result = Result.find(top.place) if top.is_folder else None
    if result and result.job != "ingest":
        raise UsageError(f"{typed} is a result of `gleanery {result.job}`; give the pages or papers themselves.")


def _fixed_folder(glob: str) -> str:
    """The folder before the first wildcard. A folder that is really named `papers [2024]` is no wildcard."""
    names = glob.split("/")
    for count, name in enumerate(names[:-1]):
        if _WILDCARD.search(name) and _node("/".join(names[: count + 1])) is None:
            return "/".join(names[:count])
    return "/".join(names[:-1])


def _matches(folder: str, pattern: list[str], out: str) -> Iterator[Node]:
    """As in a shell, `**` stands for any number of folders, and a wildcard does not match a leading dot."""
    if (top := _node(folder or "/")) is None or not top.is_folder or real(folder or "/") == out:
        return
    try:
        children = _children(folder)
    except OSError as error:
        yield _unreadable(folder, error)
        return
    first, *rest = pattern
    if first == "**" and rest:
        yield from _matches(folder, rest, out)
    for node in children:
        if not fnmatchcase(node.name, first) or (node.name.startswith(".") and not first.startswith(".")):
            continue
        if not rest:
            yield node
        elif node.is_folder and not (first == "**" and (node.name == STATE or os.path.islink(node.place))):
            yield from _matches(node.place, pattern if first == "**" else rest, out)


def _outermost(matches: Iterable[Node]) -> list[Node]:
    """In order and once each, without those that lie in a folder among them."""
    kept: list[Node] = []
    for node in sorted(matches, key=lambda node: node.place.split("/")):
        if not (kept and f"{node.place}/".startswith(f"{kept[-1].place}/")):
            kept.append(node)
    return kept


def _files(node: Node, kind: Kind | None, out: str, above: frozenset[str]) -> Iterator[Node]:
    if not node.is_folder:
        yield node
        return
    target = real(node.place)
    if target == out or target in above:
        return
    if above and node.name.startswith("."):
        yield Node(node.place, obstacle=Obstacle(False, "hidden", "It is a hidden folder."))
        return
    try:
        children = _children(node.place)
    except OSError as error:
        yield _unreadable(node.place, error)
        return
    if {MANIFEST, STATE} & {child.name for child in children} and (result := Result.find(node.place)):
        yield from _corpus_files(result, kind)
        return
    for child in children:
        yield from _files(child, kind, out, above | {target})


def _corpus_files(result: Result, kind: Kind | None) -> Iterator[Node]:
    if result.job == "ingest":
        parts = (part for table in ([kind] if kind else Kind) for part in result.parts(table))
        yield from (_node(part.place) or _unreadable(part.place, FileNotFoundError("it is gone")) for part in parts)


def _children(folder: str) -> list[Node]:
    if is_local(folder):
        return [_local_node(f"{folder}/{name}") for name in sorted(os.listdir(folder or "/"))]
    store, path = resolve(folder)
    return sorted(
        _stored_node(f"{folder}/{info.base_name}", info) for info in store.get_file_info(fs.FileSelector(path))
    )


def _node(place: str) -> Node | None:
    if is_local(place):
        return _local_node(place) if os.path.lexists(place) else None
    return _stored_node(place, files.describe(place)) if files.exists(place) else None


def _stored_node(place: str, info: fs.FileInfo) -> Node:
    return Node(place, info.type == fs.FileType.Directory, info.size or 0, str(info.mtime_ns))


def _local_node(place: str) -> Node:
    try:
        status = os.stat(place)
    except OSError as error:
        return _unreadable(place, error)
    if (printable := os.fsencode(place).decode("utf-8", "backslashreplace")) != place:
        return Node(printable, obstacle=Obstacle(True, "bad_name", "Its name is not UTF-8; rename it."))
    if not (stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)):
        return Node(place, obstacle=Obstacle(False, "not_a_file", "It is a pipe, socket or device."))
    # The change time too, since copying tools put the modification time back.
    return Node(place, stat.S_ISDIR(status.st_mode), status.st_size, f"{status.st_mtime_ns} {status.st_ctime_ns}")


def _unreadable(place: str, error: OSError) -> Node:
    return Node(place, obstacle=Obstacle(True, "unreadable", f"It cannot be opened: {error.strerror or error}."))
