"""Saved wrappers applied to single pages, without Spark."""

import os
from collections.abc import Callable
from difflib import get_close_matches

from gleanery.saved_wrappers import given_wrappers
from gleanery.udfs.faults import UsageError
from gleanery.udfs.html.tree import parse_html
from gleanery.udfs.records.layouts import find_values
from gleanery.udfs.records.wrapper import by_site, encode_layouts


def page_reader(wrappers: str | os.PathLike[str], site: str) -> Callable[[bytes | str], dict[str, list[str]]]:
    """A function from the HTML of one of the site's pages to its values, by attribute.

    `wrappers` is what `gleanery records --wrappers` takes, and is read once. An attribute with no value is left out.
    """
    sites = by_site(given_wrappers(os.fspath(wrappers)))
    if site not in sites:
        [nearest] = get_close_matches(site, sites, n=1, cutoff=0)
        raise UsageError(f"{wrappers} has no wrappers for the site {site!r}; the nearest is {nearest!r}.")
    layouts = encode_layouts(sites[site])

    def read(page: bytes | str) -> dict[str, list[str]]:
        return {found.attribute: found.values for found in find_values(parse_html(page), layouts)}

    return read
