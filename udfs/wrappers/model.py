"""How good a rule is for an attribute. Three questions are kept apart, and each answer is in nats of log-odds.

Are its values of the attribute's *kind*? Do they *belong* to the page, or to a sidebar? Are they *whole and clean*?
A list of best sellers passes the first with ease, and no number of hits lets it pass the second.
"""

import math
from dataclasses import dataclass, replace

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
# A rule by position alone is a little less likely to read one field than a rule by a caption is.
FRAILTY_PRIOR = 0.05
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
    presumed: float  # the part of `support` that a heading has on any site
    role: float  # among fields of one kind, such as a player's teams, only the caption says which is meant
    prior: float = KIND_PRIOR

    @property
    def kind(self) -> float:
        return self.prior + self.support

    @property
    def score(self) -> float:
        answers = _settled(self.kind) + _settled(self.belonging) + self.form
        return answers + self.role - FRAILTY_PRIOR * self.column.frailty

    @property
    def confidence(self) -> float:
        return 0.0 if is_fixture(self.column) else probability(self.kind) * probability(self.belonging)

    @property
    def testimony(self) -> float:
        """How surely it shows that the site is about the concept."""
        return replace(self, support=self.support - self.presumed).confidence


def _settled(log_odds: float) -> float:
    return min(log_odds, SETTLED) + SETTLED_SLOPE * max(log_odds - SETTLED, 0)


def probability(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


def judge(column: Column, target: Target, pages: int, settings: Induction) -> Verdict:
    """`pages` were studied."""
    support, presumed, role = _dictionary(column, settings), 0.0, 0.0
    belonging, form = FAIR, math.log(column.pages / pages) + _completeness(column) + _cutting(column, target)
    if settings.uses(Evidence.LABELS):
        naming = (
            STRONG * max(column.signs.caption, column.signs.heading * target.is_subject) + WEAK * column.signs.markup
        )
        support, presumed = support + naming, naming * column.signs.heading * target.is_subject
        belonging, role = belonging + FAIR * column.signs.caption, WEAK * column.signs.caption**2
    if settings.uses(Evidence.SHAPE):
        shape = math.log(max(column.signs.shape, LEAST_SHAPE))
        # Whatever they look like, values that the dictionary holds are of its kind.
        support += STRONG * column.signs.words * math.sqrt(column.signs.shape) + max(
            shape, math.log1p(column.hits) - math.log1p(column.trials)
        )
        form += shape / 2
    if settings.uses(Evidence.BELONGING):
        belonging += _belonging(column, target)
    return Verdict(column, support, belonging, form, presumed, role)


def excess(column: Column, settings: Induction) -> float:
    """The log-likelihood ratio of its hits: at their own rate, against each by chance."""
    borrowed = BORROWED_SHARE * column.borrowed * settings.uses(Evidence.PEERS)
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
    trusted = FAIR * math.log1p(excess(column, settings) / 2)
    # The prior is that of a page with many fields. On one of a few texts, a hit has few places to fall by chance.
    return trusted + min(trusted, max(STRONG - column.signs.texts, 0.0))


def _belonging(column: Column, target: Target) -> float:
    signs = column.signs
    own = FAIR * signs.announced + WEAK * max(signs.captioned, signs.caption, signs.heading)
    crowd = FAIR * signs.runs + WEAK * signs.lookalikes + WEAK / 2 * signs.items
    return own - crowd - WEAK / 4 * signs.distance + WEAK * math.log(_variety(column, target))


def _variety(column: Column, target: Target) -> float:
    """Sidebars repeat from page to page. So do genres, but their dictionary is small as well."""
    expected = min(column.pages, math.sqrt(target.profile.size))
    return min(1.0, column.variants / max(expected, 1))


def is_fixture(column: Column) -> bool:
    """What is the same on all pages is the template's, unless it is one known value and the page points it out."""
    signs = column.signs
    is_pointed_out = max(signs.caption, min(signs.markup, signs.announced)) >= REGULAR and not signs.heading
    return column.variants == 1 < column.pages and not (is_pointed_out and column.distinct == 1 and column.hits)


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
    if cuts and cuts[0].verb.startswith("drop") and any(map(str.isalpha, cuts[0].mark)):
        cost += WEAK if signs.cut >= REGULAR else STRONG
    if cuts and not _is_template_cut(column):
        cost += STRONG if signs.announced > 1 / 2 or target.profile.has_often(cuts[0].mark) else WEAK
    # A heading names one thing, and may hold any punctuation.
    if signs.heading and (len(cuts) < len(steps) or sum(step.verb.startswith("before") for step in cuts) > 1):
        cost += STRONG
    return -cost


def _is_template_cut(column: Column) -> bool:
    """Nearly all pages need it, or it takes off the same few things. From a heading it must do so on most pages."""
    share = column.signs.cut
    return share >= REGULAR or (2 * column.offcuts <= share * column.pages and share > column.signs.heading / 2)
