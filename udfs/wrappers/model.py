"""How good a rule is for an attribute. Three questions are kept apart, and each answer is in nats of log-odds.

Are its values of the attribute's *kind*? Do they *belong* to the page, or to a sidebar? Are they *whole and clean*?
A list of best sellers passes the first with ease, and no number of hits lets it pass the second.
"""

import math
from dataclasses import dataclass

from gleanery.udfs.wrappers.column import Column
from gleanery.udfs.wrappers.settings import Evidence, Induction
from gleanery.udfs.wrappers.target import Target

# All weights are one of three: odds of about 3, 7 and 30 to 1.
WEAK, FAIR, STRONG = 1.0, 2.0, 3.5
# Before any evidence, about one field in a hundred is of a given kind.
KIND_PRIOR = -4.5
# Beyond these odds a question is settled, and more evidence counts for little against the other questions.
SETTLED = 3.0
SETTLED_SLOPE = 0.3
# A mark that a template prints stands on at least this share of pages.
REGULAR = 0.9
# Keeps one strange trait from outweighing any number of hits.
LEAST_SHAPE = 0.02
# Values that other sites have vouch for a field like hits of this chance, but count half, as they were only learnt.
BORROWED_SHARE = 0.5
# Where chance is not used, every hit counts as if its chance were this.
FLAT_CHANCE = 0.001


@dataclass(frozen=True)
class Verdict:
    column: Column
    support: float  # for the kind, without its prior
    belonging: float
    form: float  # never above 0: the logarithm of the share of the field's values that it gives whole and clean
    prior: float = KIND_PRIOR

    @property
    def kind(self) -> float:
        return self.prior + self.support

    @property
    def score(self) -> float:
        return _settled(self.kind) + _settled(self.belonging) + self.form

    @property
    def confidence(self) -> float:
        return probability(self.kind) * probability(self.belonging)


def _settled(log_odds: float) -> float:
    return min(log_odds, SETTLED) + SETTLED_SLOPE * max(log_odds - SETTLED, 0)


def probability(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


def judge(column: Column, target: Target, pages: int, settings: Induction) -> Verdict:
    """`pages` were studied."""
    support = _dictionary(column, settings)
    belonging, form = FAIR, math.log(column.pages / pages) + _completeness(column) + _cutting(column, target)
    if settings.uses(Evidence.LABELS):
        support += _naming(column, target)
        belonging += FAIR * column.signs.caption
    if settings.uses(Evidence.SHAPE):
        shape = math.log(max(column.signs.shape, LEAST_SHAPE))
        support += STRONG * column.signs.words + shape
        form += shape / 2
    if settings.uses(Evidence.BELONGING):
        belonging += _belonging(column, target)
    return Verdict(column, support, belonging, form)


def excess(column: Column, settings: Induction) -> float:
    """The log-likelihood ratio of its hits: at their own rate, against each by chance."""
    borrowed = BORROWED_SHARE * column.borrowed
    hits, trials, chance = column.hits + borrowed, column.trials, column.chance
    surprise = column.surprise - borrowed * math.log(chance)
    if not settings.uses(Evidence.CHANCE):
        chance, surprise = FLAT_CHANCE, -hits * math.log(FLAT_CHANCE)
    rate = hits / (trials + 1)
    if rate <= chance:
        return 0.0
    ratio = surprise + hits * math.log(rate) + (trials - hits) * math.log((1 - rate) / (1 - chance))
    # A page's values are not independent, so a long list counts no more than one value.
    return max(ratio, 0.0) * min(1.0, column.pages / column.distinct)


def _dictionary(column: Column, settings: Induction) -> float:
    """Chance is only roughly known, so the ratio is trusted less the larger it is."""
    return FAIR * math.log1p(excess(column, settings) / 2)


def _naming(column: Column, target: Target) -> float:
    signs = column.signs
    return max(STRONG * signs.caption, STRONG * signs.heading * target.is_heading) + WEAK * signs.markup


def _belonging(column: Column, target: Target) -> float:
    signs = column.signs
    own = FAIR * signs.announced + WEAK * max(signs.captioned, signs.caption, signs.heading)
    crowd = FAIR * signs.runs + WEAK / 2 * (signs.lookalikes + math.log(column.values / column.pages))
    return own - crowd - WEAK / 3 * signs.distance + WEAK * math.log(_variety(column, target))


def _variety(column: Column, target: Target) -> float:
    """Sidebars repeat from page to page. So do genres, but their dictionary is small as well."""
    per_page = column.values / column.pages
    expected = min(column.pages, math.sqrt(target.profile.size) / per_page)
    return min(1.0, column.distinct / per_page / max(expected, 1))


def _completeness(column: Column) -> float:
    """It should take all of a list, and no caption with it."""
    has_fixture = column.commonest >= REGULAR * column.pages and column.values >= 2 * REGULAR * column.pages
    purity = 1 - column.pages / column.values if has_fixture else 1.0
    return FAIR * math.log(column.signs.share_of_list * purity)


def _cutting(column: Column, target: Target) -> float:
    """A clean-up should take off what the template added. A subtitle is no such thing, though more hits remain."""
    steps, signs = column.rule.cleanup.steps, column.signs
    cuts = [step for step in steps if step.verb != "split"]
    cost = WEAK / 4 * len(steps)
    if cuts and signs.cut < REGULAR and 2 * column.offcuts > signs.cut * column.pages:
        cost += STRONG if signs.announced > 1 / 2 or target.profile.has_often(cuts[0].mark) else WEAK
    if len(cuts) < len(steps) and signs.heading:
        cost += STRONG
    return -cost
