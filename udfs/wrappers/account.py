"""A site's choices as rows, with the evidence for each wrapper and the reason for each gap in words."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from operator import itemgetter
from typing import Any

from gleanery.udfs.wrappers.choice import Choice, choose
from gleanery.udfs.wrappers.column import Column
from gleanery.udfs.wrappers.model import Verdict, is_fixture
from gleanery.udfs.wrappers.settings import Induction
from gleanery.udfs.wrappers.target import Known, Target, targets_of

# A wrapper this sure is marked reliable, and its values may teach other sites.
RELIABLE = 0.85
# A sign is worth a mention if most values show it.
MOSTLY = 0.5


def by_site(rows: Iterable[Mapping[str, Any]]) -> Iterator[dict[str, Any]]:
    """From rows of STATISTICS in site order, among which is one that says how many pages were `studied`."""
    for site, own in groupby(rows, itemgetter("site")):
        *rules, summary = sorted(own, key=lambda row: row["studied"] or 0)
        yield {"site": site, "pages": summary["studied"], "rules": rules}


def choose_for_sites(
    attributes: tuple[Known, ...], settings: Induction, sites: Iterable[Mapping[str, Any]]
) -> Iterator[dict[str, Any]]:
    """From each site's `rules`, its rows of STATISTICS, to its rows of CHOICES."""
    targets = targets_of(attributes)
    for site in sites:
        for name, choice in choose(site["rules"] or (), targets, site["pages"], settings).items():
            yield {"site": site["site"], "attribute": name, "pages_used": site["pages"]} | _row(choice, targets[name])


def _row(choice: Choice, target: Target) -> dict[str, Any]:
    best = choice.best
    if best is None or choice.rule is None:
        return {"reason": _why_none(best, target), "runner_up": best and _described(best)}
    reliable = choice.confidence >= RELIABLE
    return {
        "xpath": choice.rule.xpath,
        "cleanup": str(choice.rule.cleanup) or None,
        "score": round(best.score, 3),
        "confidence": round(choice.confidence, 3),
        "reliable": reliable,
        "evidence": " ".join(_evidence(choice, best.column)),
        "runner_up": choice.runner_up and _described(choice.runner_up),
        "lessons": sorted({cell.code for cell in best.column.cells}) if reliable else None,
    }


def _evidence(choice: Choice, column: Column) -> Iterator[str]:
    signs = column.signs
    yield f"It gave a value on {column.pages:,} of the pages studied."
    yield _hits(column)
    if column.borrowed:
        yield f"Other sites have {column.borrowed:,} more."
    if signs.caption >= MOSTLY:
        yield "Its caption names the attribute."
    if signs.markup >= MOSTLY:
        yield "A class or id names the attribute."
    if signs.heading >= MOSTLY:
        yield "It is the page's heading."
    elif signs.announced >= MOSTLY:
        yield "The page's title, heading or address repeats it."
    if signs.shape >= MOSTLY:
        yield "Its values are shaped like the dictionary's."
    if len(choice.templates) > 1:
        yield f"It joins the rules of {len(choice.templates)} templates."
    if choice.guarded:
        yield "It skips pages that show none of the other attributes."


def _hits(column: Column) -> str:
    hits = len({cell.code for cell in column.cells if cell.hit})
    held = f"The dictionary holds {hits or 'none'} of its {column.distinct:,} distinct values"
    return f"{held}, where chance would give {column.chance * column.distinct:.1f}." if hits else f"{held}."


def _why_none(best: Verdict | None, target: Target) -> str:
    if not target.profile.size and (best is None or best.kind < 0):
        return "Its dictionary is empty, and no caption names it beyond doubt."
    if best is None:
        return "No text is in the dictionary, has a caption that names the attribute, or looks like its values."
    column = best.column
    if is_fixture(column):
        return f"The likeliest text, {column.cells[0].value!r}, is the same on every page that has it."
    if best.kind < best.belonging:
        return f"Too little shows that any field is of this kind. The likeliest is the runner-up. {_hits(column)}"
    return "Values of this kind stand only in lists, menus or sidebars, which are not about the page's own subject."


def _described(verdict: Verdict) -> str:
    rule = verdict.column.rule
    cleaned = f", cleaned by {rule.cleanup}" if rule.cleanup.steps else ""
    return f"{rule.xpath}{cleaned} (score {verdict.score:.1f}), which gives {verdict.column.cells[0].value!r}"
