"""The values of a list file: one a line, or a column of a table."""

from collections.abc import Iterator, Sequence

from gleanery.udfs.concepts.concept import ListFile
from gleanery.udfs.tabular.columns import Column
from gleanery.udfs.tabular.rows import Form, form_of, read_rows
from gleanery.udfs.tabular.text import suffix, text_lines


def list_values(file: ListFile, labels: Sequence[str]) -> Iterator[str]:
    """With no column named, a table's column is the one headed by a label of the attribute, or by `value`."""
    if file.column is None and form_of(file.path) is Form.TEXT and suffix(file.path) not in ("csv", "tsv", "tab"):
        return (value for line in text_lines(file.path) if (value := line.strip()))
    column = Column(file.column) if file.column else Column(labels[0], (*labels[1:], "value"))
    return (value for row in read_rows(file.path, [column]) for value in row.texts(column.name))
