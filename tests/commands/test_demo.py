import re

import pytest

from gleanery.cli import execute
from tests.results import rows


def test_both_jobs_find_the_known_answers(spark, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert execute(["demo"]) == 0
    said = capsys.readouterr().out
    verdicts = re.findall(r"(\d+) (\w+) right, (\d+) wrong, (\d+) missed", said)
    assert [things for _, things, _, _ in verdicts] == ["values", "links"]
    for right, _, wrong, missed in verdicts:
        assert int(wrong) + int(missed) < int(right) / 50
    assert "One record, from attic-books/" in said
    assert "A broken link in " in said
    for report in ("demo/records/report.html", "demo/links/report.html"):
        assert report in said
        assert (tmp_path / report).is_file()
    assert rows("demo/links", "errors", "id") == [("interrupted-download",)]
    assert set(rows("demo/links", "links", "category")) == {("article",), ("data",), ("software",), ("web",)}


@pytest.mark.parametrize(
    ("out", "message"), [(".", "input is in the way"), ("input/mine.txt", "is a file"), ("s3://b/d", "a local folder")]
)
def test_a_place_that_will_not_do_is_refused_untouched(tmp_path, monkeypatch, capsys, out, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "input").mkdir()
    (tmp_path / "input/mine.txt").write_text("mine")
    assert execute(["demo", "--out", out]) == 2
    assert message in capsys.readouterr().err
    assert [path.name for path in tmp_path.rglob("*")] == ["input", "mine.txt"]
