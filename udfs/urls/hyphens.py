"""Whether a hyphen at the end of a line belongs to the URL or to the typesetter."""

import re

from gleanery.udfs.urls.hosts import authority, is_whole_host
from gleanery.udfs.urls.seam import Seam
from gleanery.udfs.urls.sheet import Layout
from gleanery.udfs.urls.words import Vocabulary

_BETWEEN_SEGMENTS = re.compile(r"[/.?#=&]")


def is_typesetters_hyphen(seam: Seam, layout: Layout, vocabulary: Vocabulary) -> bool:
    """Where nothing shows that it is, the hyphen stays: most tools that break URLs add none."""
    if not seam.gap.is_break or not seam.head.endswith("-"):
        return False
    head, tail = seam.head[:-1], seam.tail
    if authority(head).end() == len(head) and _spoils_the_host(head, tail):
        return True
    if vocabulary.splits_a_word(head, tail):
        return True
    # Where other words of the segment are joined by hyphens, these two probably are too.
    segment = _BETWEEN_SEGMENTS.split(head)[-1] + _BETWEEN_SEGMENTS.split(tail)[0]
    return layout.hyphenates and "-" not in segment and vocabulary.splits_a_compound(head, tail)


def _spoils_the_host(head: str, tail: str) -> bool:
    """No label of a host begins or ends with a hyphen, and no suffix has one."""
    if head.endswith((".", "/")) or tail.startswith((".", "/")):
        return True
    without, kept = (authority(url)["host"].rstrip(".") for url in (head + tail, f"{head}-{tail}"))
    return is_whole_host(without) and not is_whole_host(kept)
