import unicodedata

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from gleanery.udfs.concepts.concept import ListFile
from gleanery.udfs.dictionaries.lists import list_values
from gleanery.udfs.faults import UsageError

AUTHORS = ["Émile Zola", "King, Ada", 'Bo "Tall" Lee']


def values(path, column=None):
    return list(list_values(ListFile(path=str(path), column=column), ["author", "written by"]))


@pytest.mark.parametrize(
    ("name", "column", "text"),
    [
        ("a.txt", None, ' Émile Zola\t\n\nKing, Ada\t\nBo "Tall" Lee'),
        ("a.txt", None, "\n".join(["```text", *AUTHORS, "```"])),
        ("a.txt", None, unicodedata.normalize("NFD", "\n".join(AUTHORS))),
        ("a.txt", None, 'Émile Zola\n"King, Ada"\n"Bo ""Tall"" Lee"\n'),
        ("a.csv", None, 'Émile Zola\n"King, Ada"\n"Bo ""Tall"" Lee"\n'),
        ("a.csv", None, 'Author\nÉmile Zola\n"King, Ada"\n"Bo ""Tall"" Lee"\n'),
        ("a.CSV", None, 'id;Written by\n1;Émile Zola\n2;King, Ada\n3;\n4;Bo "Tall" Lee\n'),
        ("a.txt", None, 'id\tvalue\n1\tÉmile Zola\n2\tKing, Ada\n3\tBo "Tall" Lee\n'),
        ("a.dat", "name", 'author|Name\nx|Émile Zola\ny|King, Ada\nz|Bo "Tall" Lee\n'),
    ],
)
def test_a_list_as_people_save_it(tmp_path, name, column, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    assert values(tmp_path / name, column) == AUTHORS


@pytest.mark.parametrize("table", [{"id": [1, 2, 3], "author": AUTHORS}, {"anything": AUTHORS}])
def test_parquet(tmp_path, table):
    pq.write_table(pa.table(table), tmp_path / "a.parquet")
    assert values(tmp_path / "a.parquet") == AUTHORS


@pytest.mark.parametrize(("name", "text"), [("a.csv", "id,name\n1,Bo\n"), ("a.txt", "id\tname\n1\tBo\n")])
def test_a_column_among_several_is_not_guessed(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    with pytest.raises(UsageError, match=r"has no column 'author'; its columns are 'id', 'name'\. Name one"):
        values(tmp_path / name)
