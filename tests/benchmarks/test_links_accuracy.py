"""The accuracy that docs/accuracy.md reports must not slip."""

from statistics import mean

import pytest

from benchmarks.link_finders import FINDERS
from benchmarks.link_scores import score
from benchmarks.links_accuracy import REPORTED_SEED
from benchmarks.typeset.corpus import write_typeset_set
from tests.udfs.pdf.pages import lines, pdf


@pytest.mark.parametrize("system", FINDERS)
def test_every_system_is_scored_against_the_truth(system, tmp_path):
    (tmp_path / "docs" / "c").mkdir(parents=True)
    page = lines("See http://example.org/right or\nsee http://example.org/wrong or\nsee http://example.org/free now")
    (tmp_path / "docs" / "c" / "d.pdf").write_bytes(pdf(page))
    rows = ["right/,required", "missed,required", "lost,required", "free,optional"]
    (tmp_path / "truth.csv").write_text(
        "collection,doc_id,url,status\n" + "".join(f"c,d,https://example.org/{row}\n" for row in rows)
    )
    scores = score(FINDERS[system], tmp_path)["c"]
    assert (scores.precision, scores.recall, scores.f) == (1 / 2, 1 / 3, 2 / 5)


def test_real_papers(reference_data):
    default, paper = (score(FINDERS[name], reference_data / "papers").values() for name in ("default", "paper"))
    assert mean(each.f for each in paper) >= 0.85
    assert mean(each.f for each in default) >= 0.985
    assert min(each.f for each in default) >= 0.975
    assert mean(pair in each.found for each in default for pair in each.broken) >= 0.97


@pytest.mark.extended
def test_typeset_set(tmp_path):
    write_typeset_set(tmp_path, REPORTED_SEED)
    collections = score(FINDERS["default"], tmp_path).values()
    assert sum(len(each.required) for each in collections) >= 1_000
    assert mean(each.f for each in collections) >= 0.98
