"""An item of markup, in either syntax."""

import re
from typing import Any

# An item in the shape of JSON-LD: `@type`, perhaps `@id`, and properties that hold text, items or lists of either.
Thing = dict[str, Any]


def term(name: Any) -> str:
    """`https://schema.org/Book`, `schema:Book` and `book` are one term."""
    return re.split(r"[/:#]", str(name).strip().rstrip("/"))[-1].lower()
