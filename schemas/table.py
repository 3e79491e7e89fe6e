"""A table's name and columns, and the packing of Python rows into them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import pyarrow as pa

TEXT = pa.string()
BYTES = pa.binary()
FLAG = pa.bool_()
INTEGER = pa.int32()
COUNT = pa.int64()
NUMBER = pa.float64()
INSTANT = pa.timestamp("us", tz="UTC")

# A mapping by column name, where a missing column is null, or a (named) tuple in column order.
Row = Mapping[str, Any] | tuple[Any, ...]

# Enough to spread Arrow's cost per batch, and a few megabytes at most for rows that hold no content.
BATCH_ROWS = 10_000


@dataclass(frozen=True)
class Table:
    name: str
    schema: pa.Schema

    @property
    def columns(self) -> list[str]:
        return self.schema.names

    @property
    def types(self) -> dict[str, pa.DataType]:
        """The columns in the form that `table` takes, to build one table on another."""
        return dict(zip(self.schema.names, self.schema.types, strict=True))

    @property
    def struct(self) -> pa.DataType:
        """One row as a nested value."""
        return pa.struct(self.schema)

    def batch(self, rows: Sequence[Row]) -> pa.RecordBatch:
        """Pack rows, which are either all mappings or all tuples."""
        try:
            packed = pa.array(rows, self.struct)
        except UnicodeEncodeError:
            packed = pa.array(_without_surrogates(rows), self.struct)
        assert isinstance(packed, pa.StructArray)
        return pa.RecordBatch.from_struct_array(packed)

    def batches(self, rows: Iterable[Row], size: int = BATCH_ROWS) -> Iterator[pa.RecordBatch]:
        remaining = iter(rows)
        while some := list(islice(remaining, size)):
            yield self.batch(some)


def table(name: str, /, **columns: pa.DataType) -> Table:
    return Table(name, pa.schema(columns))


def _without_surrogates(value: Any) -> Any:
    """Broken text layers and file names give half characters, which UTF-8 cannot hold."""
    if isinstance(value, str):
        return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if isinstance(value, Mapping):
        return {key: _without_surrogates(inner) for key, inner in value.items()}
    if isinstance(value, tuple):
        return tuple(map(_without_surrogates, value))
    if isinstance(value, list):
        return list(map(_without_surrogates, value))
    return value
