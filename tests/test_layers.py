import ast
import sys
from pathlib import Path

import pytest

PROJECT = Path(__file__).parent.parent
FORBIDDEN = {"schemas": ("udfs", "jobs", "front", "pyspark"), "udfs": ("jobs", "front", "pyspark"), "jobs": ("front",)}


def imported_layers(path):
    statements = [each for each in ast.parse(path.read_text()).body if "__main__" not in ast.unparse(each)[:30]]
    for node in (node for statement in statements for node in ast.walk(statement)):
        names = [each.name for each in node.names] if isinstance(node, ast.Import) else []
        for name in [node.module] if isinstance(node, ast.ImportFrom) else names:
            package, inner, *_ = *name.split("."), ""
            yield package if package != "gleanery" else inner if inner in FORBIDDEN else "front"


@pytest.mark.parametrize("layer", FORBIDDEN)
def test_imports_run_one_way(layer):
    used = {(str(path), other) for path in (PROJECT / layer).rglob("*.py") for other in imported_layers(path)}
    assert used
    assert [(path, other) for path, other in used if other in FORBIDDEN[layer]] == []


def test_no_job_hides_a_standard_module_from_spark_submit():
    assert not {path.stem for path in (PROJECT / "jobs").iterdir()} & sys.stdlib_module_names
