"""Installed as users install it, and run from another folder."""

import sys

import pytest

from tests.deployment.commands import PROJECT, succeed
from tests.results import rows

pytestmark = pytest.mark.extended


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_the_demo_runs(way, tmp_path):
    succeed([sys.executable, "-m", "venv", tmp_path / "env"])
    pip, package = tmp_path / "env/bin/pip", f"git+{PROJECT.as_uri()}"
    if way == "wheel":
        succeed([pip, "wheel", "--quiet", "--no-deps", "--wheel-dir", tmp_path, PROJECT])
        [package] = tmp_path.glob("*.whl")
    succeed([pip, "install", "--quiet", package])
    succeed([tmp_path / "env/bin/gleanery", "demo", "--out", "demo"], cwd=tmp_path)
    assert rows(tmp_path / "demo/links", "links")
    assert rows(tmp_path / "demo/records", "records")
