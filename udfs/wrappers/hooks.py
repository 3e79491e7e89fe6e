"""The ids, classes and other marks by which an XPath can hold on to an element, and the spelling of its steps."""

import re
from functools import lru_cache

from gleanery.udfs.html.tree import Element

# They say what an element is for, so they change last.
NAMING_ATTRIBUTES = ("itemprop", "property", "name", "data-testid", "data-test", "data-qa", "data-field", "id")
# More classes than this are utilities, which say how an element looks.
CLASSES_TRIED = 2
# A stable part of a generated name must be this long to tell elements apart.
STABLE_PART_LENGTH = 6
CACHED_NAMES = 1 << 14

_PLAIN_TAG = re.compile(r"[A-Za-z][A-Za-z0-9._-]*")
_FRAMEWORK_PREFIX = re.compile(r"(?:css|sc|jsx|jss|svelte|emotion|ng|astro)-|_")
_SEGMENT = re.compile(r"[A-Za-z0-9]+")
_SERIAL = r"\d{3}|\d\d.*\d|[A-Za-z]\d\d\Z"
_DIGITS_AMONG_LETTERS = r"\d[A-Za-z]"
_RESTLESS_CASE = r"[a-z][A-Z][a-z]?[A-Z]|\A[a-z][A-Z]|[a-z][A-Z]\Z"
_NO_VOWEL = r"(?i:[b-df-hj-np-tv-xz]{6})"
_GENERATED = re.compile("|".join((_SERIAL, _DIGITS_AMONG_LETTERS, _RESTLESS_CASE, _NO_VOWEL)))
_XML_SPACE = re.compile(r"[ \t\r\n]+")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def literal(text: str) -> str:
    """Any text as an XPath 1.0 string, which has no escapes."""
    if "'" not in text:
        return f"'{text}'"
    if '"' not in text:
        return f'"{text}"'
    return "concat('" + text.replace("'", "', \"'\", '") + "')"


def can_be_quoted(text: str) -> bool:
    return not _NOT_XML.search(text)


def xpath_normalised(text: str) -> str:
    """As `normalize-space()` gives it: no-break spaces stay."""
    return _XML_SPACE.sub(" ", text).strip(" ")


def tag_test(element: Element) -> str:
    return _tag_test(str(element.tag))


@lru_cache(CACHED_NAMES)
def _tag_test(tag: str) -> str:
    return tag if _PLAIN_TAG.fullmatch(tag) else f"*[name()={literal(tag)}]"


def hooks(element: Element) -> list[str]:
    """Steps that select this element and its likes, the sturdiest first."""
    tests = [_name_test(name, value) for name in NAMING_ATTRIBUTES if (value := element.get(name))]
    scheme = element.get("href", "").partition(":")[0]
    tests += [f"starts-with(@href, '{scheme}:')"] if scheme in ("tel", "mailto") else []
    tag = tag_test(element)
    steps = [f"{tag}[{test}]" for test in (*tests, *_class_tests(element.get("class") or "")) if test]
    return [tag, *steps] if tag in ("h1", "title") else steps


def is_generated(name: str) -> bool:
    """Whether a build tool or a database made the name, so that it differs on the next page or the next day."""
    return bool(_FRAMEWORK_PREFIX.match(name)) or any(map(_GENERATED.search, _SEGMENT.findall(name)))


@lru_cache(CACHED_NAMES)
def _name_test(attribute: str, name: str) -> str | None:
    if not can_be_quoted(name):
        return None
    if not is_generated(name):
        return f"@{attribute}={literal(name)}"
    part = _stable_part(name)
    return f"contains(@{attribute}, {literal(part)})" if part else None


@lru_cache(CACHED_NAMES)
def _class_tests(classes: str) -> tuple[str, ...]:
    names = xpath_normalised(classes).split(" ") if can_be_quoted(classes) else []
    tests = [
        _name_test("class", name)
        if is_generated(name)
        else f"contains(concat(' ', normalize-space(@class), ' '), {literal(f' {name} ')})"
        for name in sorted(filter(None, names), key=len, reverse=True)
    ]
    return tuple(filter(None, tests))[:CLASSES_TRIED]


def _stable_part(name: str) -> str | None:
    """`Book_title__` of `Book_title__3xK9a`."""
    if _FRAMEWORK_PREFIX.match(name):
        return None
    parts = _SEGMENT.sub(lambda segment: "\0" if _GENERATED.search(segment[0]) else segment[0], name).split("\0")
    longest = max(parts, key=len)
    return longest if len(longest) >= STABLE_PART_LENGTH else None
