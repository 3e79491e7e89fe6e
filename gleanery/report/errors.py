"""The report's part on what went wrong."""

from typing import NamedTuple

import pyarrow.dataset as ds

from gleanery.report.scans import Row, ascending, first_rows, tally
from gleanery.schemas.corpus import ERRORS
from gleanery.store.result import Result

EXAMPLES = 5


class ErrorKind(NamedTuple):
    kind: str
    rows: int
    examples: list[Row]


def errors_by_kind(result: Result) -> list[ErrorKind]:
    """The commonest first."""
    errors = result.dataset(ERRORS.name)
    order = ascending("stage", "group", "id", "source_path", "message")
    return [
        ErrorKind(kind, rows, first_rows(errors, order, EXAMPLES, ds.field("kind") == kind))
        for (kind,), rows in sorted(tally(errors, "kind").items(), key=lambda counted: (-counted[1], counted[0]))
    ]
