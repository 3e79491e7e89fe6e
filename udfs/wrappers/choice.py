"""The last choice among a site's short list: one wrapper for each attribute, all of them together."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from gleanery.udfs.wrappers.column import Column
from gleanery.udfs.wrappers.model import FAIR, KIND_PRIOR, STRONG, WEAK, Verdict, judge, probability
from gleanery.udfs.wrappers.rule import Rule
from gleanery.udfs.wrappers.settings import Evidence, Induction
from gleanery.udfs.wrappers.target import Target
from gleanery.udfs.wrappers.templates import Reading, guarded

# Below this, no wrapper is better than this one.
LEAST_CONFIDENCE = 0.4
# Two rules read the same field if they agree on this share of the pages that both cover.
SAME_FIELD = 0.9
# What a step of frailty costs among rules of one field, as a share of pages.
FRAILTY_COST = 0.004


class Choice(NamedTuple):
    best: Verdict | None  # none if no rule gave any value
    rule: Rule | None = None  # none if the best is not good enough
    confidence: float = 0.0
    runner_up: Verdict | None = None  # the best rule that gives other values
    templates: tuple[Column, ...] = ()
    guarded: bool = False


def choose(
    rows: Iterable[Mapping[str, Any]], targets: Mapping[str, Target], pages: int, settings: Induction
) -> dict[str, Choice]:
    """From a site's rows of STATISTICS, of `pages` studied pages."""
    ranked: dict[str, list[Verdict]] = {name: [] for name in targets}
    for column in map(Column.from_row, rows):
        ranked[column.attribute].append(judge(column, targets[column.attribute], pages, settings))
    if settings.uses(Evidence.JOINT):
        ranked = _with_site_prior(ranked)
    for verdicts in ranked.values():
        verdicts.sort(key=_order)
    assigned = _assign(ranked, settings)
    readings = {name: reading for name, own in assigned.items() if (reading := _read(own, settings)).columns}
    return {name: _choice(name, verdicts, readings) for name, verdicts in assigned.items()}


def _order(verdict: Verdict) -> tuple[bool, float, int, int, str, str]:
    frailty, rule = verdict.column.frailty, verdict.column.rule
    return not _is_credible(verdict), -verdict.score, frailty, len(rule.xpath), rule.xpath, str(rule.cleanup)


def _with_site_prior(ranked: Mapping[str, Sequence[Verdict]]) -> dict[str, list[Verdict]]:
    """A site that plainly shows some attributes is about the concept, and likely to show the others."""
    shown = {name: max((each.confidence for each in verdicts), default=0.0) for name, verdicts in ranked.items()}

    def prior(attribute: str) -> float:
        about = 1 - math.prod(1 - confidence for name, confidence in shown.items() if name != attribute)
        return KIND_PRIOR + FAIR * about

    return {name: [replace(each, prior=prior(name)) for each in verdicts] for name, verdicts in ranked.items()}


def _assign(ranked: Mapping[str, list[Verdict]], settings: Induction) -> dict[str, list[Verdict]]:
    """The rules that are left to each attribute, once each surer one has taken its field."""
    assigned, waiting = {}, dict(ranked)
    while waiting:
        name = max(waiting, key=lambda name: waiting[name][0].score if waiting[name] else -math.inf)
        assigned[name] = verdicts = waiting.pop(name)
        if verdicts and _is_credible(verdicts[0]) and settings.uses(Evidence.JOINT):
            taken = verdicts[0].column
            waiting = {name: [each for each in own if _differs(each, taken)] for name, own in waiting.items()}
    return {name: assigned[name] for name in ranked}


def _is_credible(verdict: Verdict) -> bool:
    return verdict.confidence >= LEAST_CONFIDENCE


def _differs(verdict: Verdict, column: Column) -> bool:
    return verdict.column.overlap(column) < 1 / 2


def _read(verdicts: Sequence[Verdict], settings: Induction) -> Reading:
    """The best field, and then the best for the pages that it leaves, for as long as there is one."""
    reading = Reading(())
    while fitting := [each for each in verdicts if _is_credible(each) and reading.admits(each.column)]:
        if reading.columns and not _is_as_good(fitting[0], verdicts[0]):
            break
        column = _most_complete(fitting) if settings.uses(Evidence.AGREEMENT) else fitting[0].column
        reading = Reading((*reading.columns, column))
    return reading


def _is_as_good(other: Verdict, best: Verdict) -> bool:
    """But for serving fewer pages."""
    return other.score - math.log(other.column.pages / best.column.pages) >= best.score - STRONG


def _most_complete(verdicts: Sequence[Verdict]) -> Column:
    """Among the rules for the best one's field, the one that gives most of it, and then the sturdiest."""
    best = verdicts[0]
    same = [
        each
        for each in verdicts
        if each.score >= best.score - FAIR and each.column.agreement(best.column) >= SAME_FIELD
    ]
    return max(same, key=lambda each: each.form - FRAILTY_COST * each.column.frailty).column


def _choice(name: str, verdicts: Sequence[Verdict], readings: Mapping[str, Reading]) -> Choice:
    if name not in readings:
        return Choice(verdicts[0] if verdicts else None)
    reading, guard = readings[name], guarded(name, readings)
    best = next(each for each in verdicts if each.column is reading.columns[0])
    rivals = (each for each in verdicts if all(_differs(each, column) for column in reading.columns))
    runner_up = next(rivals, None)
    lead = probability(verdicts[0].score - runner_up.score + WEAK) if runner_up else 1.0
    return Choice(best, guard or reading.rule, verdicts[0].confidence * lead, runner_up, reading.columns, bool(guard))
