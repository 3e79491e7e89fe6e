"""A result as its run.json describes it, for reading with or without Spark."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pyarrow.dataset as ds

from gleanery.schemas.table import Table
from gleanery.store import files
from gleanery.store.parts import Part
from gleanery.udfs.faults import UsageError
from gleanery.udfs.location import location, resolve

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

MANIFEST = "run.json"
STATE = "_state"
# Of run.json, the tables and the state. It rises only with a migration from every earlier one.
FORMAT_VERSION = 1


@dataclass(frozen=True)
class Result:
    place: str
    manifest: Mapping[str, Any]

    @classmethod
    def open(cls, typed: str) -> "Result":
        place = location(typed)
        if result := cls.find(place):
            return result
        problem = f"it has no {MANIFEST} of Gleanery's" if files.exists(place) else "there is no such folder"
        raise UsageError(f"{typed} is not a result: {problem}. Give the --out folder of a finished run.")

    @classmethod
    def find(cls, place: str) -> "Result | None":
        """The result at a location, if there is one."""
        try:
            manifest = json.loads(files.read(f"{place}/{MANIFEST}") or b"{}")
        except ValueError:
            return None
        if not isinstance(manifest, dict) or not manifest.keys() >= {"format_version", "job", "tables"}:
            return None
        if manifest["format_version"] > FORMAT_VERSION:
            raise UsageError(
                f"{place} was written by a later Gleanery, in format {manifest['format_version']}; upgrade."
            )
        return cls(place, manifest)

    @property
    def job(self) -> str:
        return str(self.manifest["job"])

    def has(self, name: str) -> bool:
        """Whether it holds a table of this name."""
        return name in self.manifest["tables"]

    def rows(self, name: str) -> int:
        return sum(part.rows for part in self.parts(name))

    def parts(self, name: str) -> list[Part]:
        if not self.has(name):
            raise UsageError(f"{self.place} holds no `{name}` table: it is the result of `gleanery {self.job}`.")
        return [Part(f"{self.place}/{name}/{file}", rows) for file, rows in self.manifest["tables"][name].items()]

    def dataset(self, name: str) -> ds.Dataset:
        paths = [resolve(part.place)[1] for part in self.parts(name)]
        return ds.dataset(paths, filesystem=resolve(self.place)[0], format="parquet")

    def frame(self, spark: "SparkSession", table: Table) -> "DataFrame":
        """Reads only the columns of `table`, which may be fewer than those stored under its name."""
        from gleanery.store.frames import read_frame  # PySpark is slow to import, and exports do without

        return read_frame(spark, self.parts(table.name), table)

    def read(self, name: str) -> bytes | None:
        """A file beside the tables, as it is now: a user may have edited it."""
        return files.read(f"{self.place}/{name}")
