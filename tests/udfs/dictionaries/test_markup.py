import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gleanery.udfs.dictionaries.markup.paths import markup_values

BOOK = '{"@type": "Book", "name": "A"}'


def found(page, path):
    return [each.value for each in markup_values(page.encode(), "utf-8", {"attribute": [path]})]


def script(body):
    return f'<script type="application/ld+json">{body}</script>'


@pytest.mark.parametrize(
    "body",
    [
        BOOK,
        f"{BOOK};",
        f"//<![CDATA[\n{BOOK}\n//]]>",
        f"<!-- [{BOOK},] -->",
        f'{{"@type": "WebSite", "name": "B"}} {BOOK}',
        f'{{"@graph": [{BOOK}, {{"broken": ',
        f'{{"@type": "WebPage", "mainEntity": {BOOK}}}',
        '{"@type": ["Product", "http://schema.org/Book"], /* a note */ "schema:name": {"@value": "A"},}',
        '{"@type": "Book", "description": "two\nlines, it\\\'s // here", "name": "&#65;"}',
    ],
)
def test_json_ld_as_sites_write_it(body):
    assert found(script(body), "Book.name") == ["A"]


def test_broken_json_ld_costs_nothing_else_on_the_page():
    microdata = '<p itemscope itemtype="https://schema.org/Book"><b itemprop="name">B</b></p>'
    page = script('{"@type": "Book", "name": "un"quoted"}') + script("[" * 100_000) + script(BOOK) + microdata
    assert found(page, "Book.name") == ["A", "B"]


@pytest.mark.parametrize("path", ["Book.author", "Book.author.name"])
def test_an_author_is_text_an_item_or_a_reference(path):
    graph = [{"@type": "Book", "author": ["Ann", {"name": "Bo"}, {"@id": "#cy"}, None]}, {"@id": "#cy", "name": "Cy"}]
    assert found(script(json.dumps({"@graph": graph})), path) == ["Ann", "Bo", "Cy"]


def test_numbers_stay_as_written():
    assert found(script('{"@type": "Book", "offers": {"price": 12.50}}'), "Book.offers.price") == ["12.50"]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("Book.name", ["Why Owls?"]),
        ("Book.author.name", ["Ann Lee"]),
        ("Book.datePublished", ["2001-03-14"]),
        ("Book.isbn", ["123"]),
        ("Book.url", ["/owls"]),
        ("Book.publisher", ["Heron Press"]),
        ("Movie.name", []),
    ],
)
def test_microdata(path, expected):
    page = """
    <div itemscope itemtype="http://schema.org/Book" itemref="imprint">
      <a itemprop="name url" href="/owls">Why <i>Owls?</i></a>
      <p itemprop="author" itemscope itemtype="http://schema.org/Person"><b itemprop="name">Ann Lee</b></p>
      <time itemprop="datePublished" datetime="2001-03-14">in spring</time> <meta itemprop="isbn" content="123">
    </div>
    <p id="imprint"><span itemprop="publisher">Heron Press</span></p> <p itemprop="name">Of no item</p>
    """
    assert found(page, path) == expected


KEYS = st.sampled_from(["@type", "@id", "@value", "@list", "@graph", "name", "author"])
JSON = st.recursive(
    st.sampled_from(["Book", "A", 1, True, None]), lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner)
)


@given(JSON, st.integers(0, 200))
def test_any_json_whole_or_cut_gives_only_values_that_it_holds(author, length):
    body = json.dumps({"@type": "Book", "author": author})
    assert set(found(script(body) + script(body[:length]), "Book.author.name")) <= {"Book", "A", "1"}
