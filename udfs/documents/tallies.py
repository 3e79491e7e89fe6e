"""What one paper adds to each row of statistics. Spark then has only sums to take, and no document to count twice."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from gleanery.schemas.links import WHOLE, Dimension
from gleanery.udfs.documents.details import Details

Link = Mapping[str, Any]  # a row of LINKS


class Tally(NamedTuple):
    dimension: str
    value: str | None
    urls: list[str]
    web_references: int  # they come first in `urls`


def tallies(details: Details, links: Sequence[Link]) -> list[Tally]:
    """A paper counts under its year and subject even with no link, and under the rest only by its links."""
    ordered = sorted(links, key=lambda link: not link["web_reference"])
    divided: defaultdict[tuple[str, str | None], list[Link]] = defaultdict(list)
    divided[WHOLE, None] = ordered
    divided[Dimension.YEAR, str(details.year) if details.year else None] = ordered
    divided[Dimension.SUBJECT, details.subject] = ordered
    for link in ordered:
        divided[Dimension.CATEGORY, link["category"]].append(link)
        divided[Dimension.DOMAIN, link["domain"]].append(link)
        for repair in dict.fromkeys(link["repairs"]):
            divided[Dimension.REPAIR, repair].append(link)
    return [
        Tally(dimension, value, [link["url"] for link in some], sum(link["web_reference"] for link in some))
        for (dimension, value), some in divided.items()
    ]
