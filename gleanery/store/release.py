"""The one place where tables are published: all of a run's together, or none.

A run stages its files in `_state/releases/<run>`. On a local disk each name in the result is a link through
`_state/current`, and switching that one link publishes them all. Where there are no links, as in an object store, the
files are copied into place and run.json, written last, lists the valid ones.
"""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from gleanery.progress import warn
from gleanery.schemas.table import Table
from gleanery.store import files
from gleanery.store.parts import Part, is_part, remove_parts, write_part
from gleanery.store.result import FORMAT_VERSION, MANIFEST, STATE, Result
from gleanery.udfs.faults import UsageError
from gleanery.udfs.location import is_local

_CURRENT = f"{STATE}/current"
_RELEASES = f"{STATE}/releases"


class Release:
    def __init__(self, out: str, run: str, earlier: Result | None) -> None:
        self._out, self._run, self._earlier = out, run, earlier
        self._folder = f"{out}/{_RELEASES}/{run}"
        self._tables: dict[str, dict[str, int]] = {}
        self._digests: dict[str, str] = {}
        self._edited_before = edited_files(earlier)

    def holds(self, name: str) -> bool:
        return name in self._tables or name in self._digests

    def folder_for(self, table: Table) -> str:
        refuse_to_replace(self._out, self._earlier, [table.name])
        return f"{self._folder}/{table.name}"

    def add_table(self, table: Table, parts: Sequence[Part]) -> None:
        """Take parts that were written to `folder_for(table)`."""
        parts = parts or [write_part(self.folder_for(table), self._run, table, [])]
        self._tables[table.name] = {part.name: part.rows for part in sorted(parts)}

    def add_file(self, name: str, content: bytes) -> None:
        refuse_to_replace(self._out, self._earlier, [name])
        files.write(f"{self._folder}/{name}", content)
        self._digests[name] = _digest(content)

    def copy_table(self, name: str, parts: Sequence[Part]) -> None:
        """Take parts that lie elsewhere in the result folder."""
        for part in parts:
            files.copy(part.place, f"{self._folder}/{name}/{part.name}")
        self._tables[name] = {part.name: part.rows for part in sorted(parts)}

    def staged(self, details: Mapping[str, Any]) -> Result:
        """What would be published now."""
        listed = {"tables": dict(sorted(self._tables.items())), "files": dict(self._digests)}
        return Result(self._folder, {"format_version": FORMAT_VERSION, **details, "run": self._run, **listed})

    def publish(self, details: Mapping[str, Any]) -> Result:
        manifest = self.staged(details).manifest
        text = json.dumps(manifest, indent=2, ensure_ascii=False, default=str).encode("utf-8", "backslashreplace")
        self._keep_edited_files()
        if self._can_link():
            self._switch_link(text)
        else:
            self._copy_into_place(text)
        return Result(self._out, json.loads(text))

    def _keep_edited_files(self) -> None:
        """What a user has changed is no longer a file that Gleanery wrote."""
        for name, content in edited_files(self._earlier).items():
            if _digest(content) != self._digests.get(name):
                stem, dot, extension = name.partition(".")
                copy = f"{self._out}/{stem}.edited-{_digest(content)[:8]}{dot}{extension}"
                files.write(copy, content)
                if content != self._edited_before.get(name):
                    warn(f"{name} was edited during the run, too late to be used. That version is now {copy}.")

    def _can_link(self) -> bool:
        """Not in a store, on a disk without links, or in a copy that was made by following them."""
        if not is_local(self._out) or (self._earlier and not Path(self._out, _CURRENT).is_symlink()):
            return False
        try:
            self._link(f"{STATE}/next", f"releases/{self._run}")
        except OSError:
            return False
        return not any(_is_plain_folder(Path(self._out, name)) for name in self._tables)

    def _switch_link(self, manifest: bytes) -> None:
        files.write(f"{self._folder}/{MANIFEST}", manifest)
        for name, valid in self._tables.items():
            remove_parts(f"{self._folder}/{name}", but=valid)
            self._bring_along_users_files(name)
        # Until the switch, a link to a new name leads nowhere, and one to an old name leads to the earlier result.
        for name in (*self._tables, *self._digests, MANIFEST):
            self._link(name, f"{_CURRENT}/{name}")
        os.replace(Path(self._out, STATE, "next"), Path(self._out, _CURRENT))
        _sync_folder(Path(self._out, STATE))

    def _bring_along_users_files(self, table: str) -> None:
        for name in files.below(f"{self._out}/{table}"):
            if not is_part(name):
                files.copy(f"{self._out}/{table}/{name}", f"{self._folder}/{table}/{name}")

    def _link(self, name: str, target: str) -> None:
        draft = Path(self._out, STATE, f"link{files.UNFINISHED}")
        draft.unlink(missing_ok=True)
        draft.symlink_to(target)
        draft.replace(Path(self._out, name))

    def _copy_into_place(self, manifest: bytes) -> None:
        for name, valid in self._tables.items():
            for part in valid:
                if not files.exists(target := f"{self._out}/{name}/{part}"):
                    files.copy(f"{self._folder}/{name}/{part}", target)
        for name in self._digests:
            files.write(f"{self._out}/{name}", files.read(f"{self._folder}/{name}") or b"")
        files.write(f"{self._out}/{MANIFEST}", manifest)


def published(out: str) -> Result | None:
    """The result that a run builds on, also if its run.json was removed: to start afresh would erase its history."""
    result = Result.find(out)
    if result or not (is_local(out) and Path(out, _CURRENT).is_symlink()):
        return result
    if release := Result.find(f"{out}/{_CURRENT}"):
        return Result(out, release.manifest)
    raise UsageError(
        f"{out}/{MANIFEST} is damaged, so the result cannot be updated. Restore it, or give another --out."
    )


def refuse_to_replace(out: str, earlier: Result | None, names: Iterable[str]) -> None:
    """Raises UsageError if one of these names in the folder is something of the user's."""
    ours = {MANIFEST, *earlier.manifest["tables"], *earlier.manifest["files"]} if earlier else set()
    for name in set(names) - ours:
        if files.exists(f"{out}/{name}") and not _is_leftover(out, name, earlier):
            raise UsageError(
                f"{out}/{name} is in the way, and Gleanery did not write it. Move it, or give another --out."
            )


def edited_files(result: Result | None) -> dict[str, bytes]:
    """The files beside the tables that a user has changed."""
    if result is None:
        return {}
    return {name: content for name, content in _changed(result).items() if not _is_leftover(result.place, name, result)}


def sweep(out: str) -> None:
    """Remove what the published result does not need: earlier releases, and all that failed runs had staged."""
    result = Result.find(out)
    tables = result.manifest["tables"] if result else {}
    current = Path(out, _CURRENT)
    is_linked = is_local(out) and current.is_symlink()
    if result is None and is_linked:
        return  # run.json was removed or damaged, and nothing else tells what is needed
    staged = files.below(f"{out}/{_RELEASES}")
    for table in {*tables, *(path.split("/")[1] for path in staged if is_part(path))}:
        remove_parts(f"{out}/{table}", but=tables.get(table, ()))
    # The staged twin of a changed file stays: it tells a dead run's file from a user's.
    own = {MANIFEST, *(result.manifest["files"].keys() - _changed(result) if result else ())}
    for path in staged:
        run, _, name = path.partition("/")
        is_published = is_linked and run == current.readlink().name
        if not is_published and (is_part(name) or name in own or files.is_draft(name)):
            files.remove(f"{out}/{_RELEASES}/{path}")
    files.remove_empty_folders(f"{out}/{_RELEASES}")
    if is_local(out):
        _remove_loose_ends(Path(out))


def _changed(result: Result) -> dict[str, bytes]:
    now = ((name, result.read(name), digest) for name, digest in result.manifest["files"].items())
    return {name: content for name, content, digest in now if content is not None and _digest(content) != digest}


def _is_leftover(out: str, name: str, result: Result | None) -> bool:
    """Whether it was copied into place by a run that died before it wrote run.json."""
    if (content := files.read(f"{out}/{name}")) is None:
        return all(map(is_part, files.below(f"{out}/{name}")))
    runs = {path.partition("/")[0] for path in files.below(f"{out}/{_RELEASES}")}
    dead = (run for run in runs if not result or run != result.manifest["run"])
    return any(files.read(f"{out}/{_RELEASES}/{run}/{name}") == content for run in dead)


def _remove_loose_ends(out: Path) -> None:
    for entry in out.iterdir():
        is_own_link = entry.is_symlink() and str(entry.readlink()) == f"{_CURRENT}/{entry.name}"
        if files.is_draft(entry.name) or (is_own_link and not entry.exists()):
            entry.unlink()


def _is_plain_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def _sync_folder(folder: Path) -> None:
    """The switch must be on disk before the earlier release is removed."""
    descriptor = os.open(folder, os.O_RDONLY)
    with suppress(OSError):
        os.fsync(descriptor)
    os.close(descriptor)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
