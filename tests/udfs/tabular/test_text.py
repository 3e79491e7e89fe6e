import bz2
import gzip
import lzma

import pyarrow as pa
import pytest

from gleanery.udfs.faults import UsageError
from gleanery.udfs.tabular import text
from gleanery.udfs.tabular.text import suffix, text_lines

TEXT = "Émile Zola\nBrontë\nAnn Lee\n"


def read(folder, content):
    (folder / "list").write_bytes(content)
    return "".join(text_lines(str(folder / "list")))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_any_encoding_and_line_end(tmp_path, encoding, end):
    assert read(tmp_path, TEXT.replace("\n", end).encode(encoding)) == TEXT


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, lambda b: pa.compress(b, "zstd", True)])
def test_compression_is_told_by_content(tmp_path, pack):
    assert read(tmp_path, pack(TEXT.encode())) == TEXT


@pytest.mark.parametrize(
    ("written", "encoding"),
    [("Война и мир\nПреступление и наказание\nМастер и Маргарита\n", "cp1251"), ("吾輩は猫\n雪国\n", "utf-16-le")],
)
def test_other_scripts(tmp_path, written, encoding):
    assert read(tmp_path, written.encode(encoding)) == written


def test_the_first_accent_may_come_late(tmp_path):
    assert read(tmp_path, b"plain\n" * 200_000 + TEXT.encode("cp1252")).endswith(TEXT)


def test_joined_files_and_stray_bytes(tmp_path):
    joined = TEXT.encode("utf-8-sig") * 2 + "Café\n".encode("cp1252") + b"Bo\0b\n\x1a"
    assert read(tmp_path, joined) == TEXT * 2 + "Café\nBob\n"


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"PK\x03\x04rest", "is a workbook or a zip archive; save it as CSV"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01", "is not a text file"),
        (gzip.compress(TEXT.encode())[:-9], "Cannot read"),
    ],
)
def test_what_is_not_text_is_named(tmp_path, content, said):
    with pytest.raises(UsageError, match=said):
        read(tmp_path, content)


def test_an_endless_line_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "MAX_LINE", 100)
    with pytest.raises(UsageError, match="a line of more than 100 characters"):
        read(tmp_path, b"a" * 101)


def test_suffix_looks_under_compression():
    assert [suffix(name) for name in ("/a/B.CSV.GZ", "/a.b/list", "x.nt.bz2")] == ["csv", "", "nt"]
