"""Accuracy of link extraction: Table 2 of Zhou, Tobin and Grover (2014), on real papers and on a typeset set.

    python -m benchmarks.links_accuracy [--seed N] [--misses]

The real papers are read from `$GLEANERY_REFERENCE_DATA/papers`. The typeset set needs `pdflatex` and `soffice`.
"""

import argparse
import os
import shutil
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from benchmarks.link_finders import FINDERS
from benchmarks.link_scores import Collection, score
from benchmarks.typeset.corpus import write_typeset_set

REPORTED_SEED = 2014


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=REPORTED_SEED, help="of the typeset set")
    parser.add_argument("--misses", action="store_true", help="list what the default method gets wrong")
    options = parser.parse_args()
    skipped = []
    if (data := os.environ.get("GLEANERY_REFERENCE_DATA")) and Path(data, "papers", "truth.csv").exists():
        report("Real papers", Path(data, "papers"), options.misses)
    else:
        skipped.append("Skipped the real papers: GLEANERY_REFERENCE_DATA names no folder with papers/truth.csv.")
    if absent := [program for program in ("pdflatex", "soffice") if not shutil.which(program)]:
        skipped.append(f"Skipped the typeset set: install {' and '.join(absent)}.")
    else:
        with TemporaryDirectory() as folder:
            write_typeset_set(Path(folder), options.seed)
            report("Typeset set", Path(folder), options.misses)
    print(*skipped, sep="\n", file=sys.stderr)
    return 1 if skipped else 0


def report(title: str, folder: Path, misses: bool) -> None:
    results = {name: score(find, folder) for name, find in FINDERS.items()}
    default = results["default"]
    print(f"## {title}: {sum(len(each.required) for each in default.values()):,} URLs\n")
    _table(
        ("system", "precision", "recall", "mean F", "worst F", "recall of broken"),
        ((name, *_summary(collections)) for name, collections in results.items()),
    )
    _table(
        ("collection", "URLs", "precision", "recall", "F"),
        ((name, len(each.required), each.precision, each.recall, each.f) for name, each in default.items()),
    )
    for each in default.values() if misses else ():
        for pair in sorted(each.wrong | each.missed):
            print("wrong " if pair in each.found else "missed", *pair)


def _summary(collections: Mapping[str, Collection]) -> tuple[float | str, ...]:
    """Means are over collections, so that a large one does not hide the others."""
    scores = collections.values()
    broken = [pair in each.found for each in scores for pair in each.broken]
    return (
        mean(each.precision for each in scores),
        mean(each.recall for each in scores),
        mean(each.f for each in scores),
        min(each.f for each in scores),
        sum(broken) / len(broken) if broken else "",
    )


def _table(heading: tuple[str, ...], rows: Iterable[tuple[object, ...]]) -> None:
    for row in (heading, ("---",) * len(heading), *rows):
        print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row), "|")
    print()


if __name__ == "__main__":
    sys.exit(main())
