import pytest

from gleanery.schemas.table import COUNT, TEXT, table
from gleanery.store import files, parts
from gleanery.store.parts import PartWriter, list_parts, read_part, remove_parts, write_part, write_parts

WORDS = table("words", word=TEXT)


def read(place, columns=WORDS):
    return [row for batch in read_part(place, columns) for row in batch.to_pylist()]


def test_a_column_that_an_earlier_version_did_not_write_is_null(out):
    part = write_part(out, "run", WORDS, WORDS.batches([("owl",)]))
    assert read(part.place, table("words", length=COUNT, word=TEXT)) == [{"length": None, "word": "owl"}]


def test_half_characters_do_not_stop_a_write(tmp_path):
    part = write_part(str(tmp_path), "run", WORDS, WORDS.batches([("a\ud83db",)]))
    assert read(part.place) == [{"word": "a\N{REPLACEMENT CHARACTER}b"}]


def test_many_rows_fill_several_files(tmp_path):
    words = [(str(number),) for number in range(10)]
    written = list(write_parts(str(tmp_path), "run", WORDS, WORDS.batches(words, 2), rows=4))
    assert [part.rows for part in written] == [4, 4, 2]
    assert [(row["word"],) for part in written for row in read(part.place)] == words


def test_work_is_saved_before_the_writer_ends(out, monkeypatch):
    monkeypatch.setattr(parts, "FIRST_SAVE_SECONDS", 0)
    named = table("words", word=TEXT, part=TEXT)
    with PartWriter(out, "first", named) as writer:
        writer.add({"word": "owl"}, {"word": "wren"})
        [part] = list_parts(out)
    assert part.rows == 2
    assert read(part.place, named) == [{"word": word, "part": part.name} for word in ("owl", "wren")]
    assert list_parts(out, "second") == []


def test_a_write_that_fails_leaves_no_file(tmp_path):
    def breaking():
        yield WORDS.batch([("owl",)])
        raise OSError("disk full")

    with pytest.raises(OSError, match="disk full"):
        write_part(str(tmp_path), "run", WORDS, breaking())
    assert list(tmp_path.iterdir()) == []


def test_only_parts_are_removed(out):
    kept, _ = (write_part(out, "run", WORDS, []) for _ in range(2))
    files.write(f"{out}/part-00000.parquet", b"a user's")
    remove_parts(out, but={kept.name})
    assert set(files.below(out)) == {kept.name, "part-00000.parquet"}
