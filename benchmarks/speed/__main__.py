"""Usage: python -m benchmarks.speed [start] [links] [learning] [applying] [growth] [jobs] [skew]"""

import os
import sys
import tempfile
from pathlib import Path

from benchmarks.speed.comparisons import Bench

PARTS = ("start", "links", "learning", "applying", "growth", "jobs", "skew")


def main(names: list[str]) -> None:
    if not set(names) <= set(PARTS):
        sys.exit(__doc__)
    if not (data := os.environ.get("GLEANERY_REFERENCE_DATA")):
        sys.exit("Set GLEANERY_REFERENCE_DATA to the reference data; docs/accuracy.md describes it.")
    with tempfile.TemporaryDirectory(prefix="bench-") as folder:
        bench = Bench(Path(data).resolve(), Path(folder))
        figures = [figure for name in names or PARTS for figure in getattr(bench, name)()]
    print("| measure | Gleanery | baseline | ratio | target | |\n|---|---|---|---|---|---|", *figures, sep="\n")
    sys.exit(not all(figure.is_met for figure in figures))


if __name__ == "__main__":
    main(sys.argv[1:])
