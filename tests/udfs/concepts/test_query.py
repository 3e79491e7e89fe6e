import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import Store

from gleanery.udfs.concepts.query import Select
from tests.udfs.dictionaries.scripted import NAMES, named


def answer(query, values):
    store = Store()
    store.extend(named(values))
    return [term.value for (term,) in store.query(query)]


@pytest.mark.parametrize(
    "query",
    [
        NAMES,
        "prefix address: <urn:example:> select distinct $v { ?s address:name $v } # no line end",
        "BASE <urn:example:#select>\n# SELECT ?a ?b {\nSELECT * WHERE { [] <urn:example:name> ?v }",
        "SELECT (CONCAT(?name, '') AS ?v) WHERE { ?s ?p ?name FILTER(?name != '} SELECT # {') }",
        "SELECT ?v WHERE { { SELECT ?s ?v WHERE { ?s ?p ?v } } UNION { BIND(BNODE() AS ?v) } UNION { } }",
    ],
)
def test_a_query_is_paged_by_key(query):
    assert answer(Select.parse(query).page("a", 2), "dcbba") == ["b", "c"]
    assert answer(Select.parse(query).count(), "dcbba") == ["4"]


def test_its_own_limit_is_kept():
    assert answer(Select.parse(f"{NAMES} ORDER BY DESC(?value) LIMIT 2").page(None, 10), "abcd") == ["c", "d"]


def test_its_dataset_is_kept():
    assert answer(Select.parse("SELECT ?v FROM <urn:example:other> { ?s ?p ?v }").page(None, 10), "ab") == []


@given(st.text(st.sampled_from("\\\"'uU0041\n\r\t\b}#é🦉")))
def test_any_value_can_be_a_key(key):
    assert answer(Select.parse(NAMES).page(key, 10), [key, key + "!"]) == [key + "!"]


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("SELECT ?a ?b { ?a ?p ?b }", r"must select one variable, and selects \?a, \?b"),
        ("SELECT * { ?a ?p 1 }", "must select one variable"),
        ("DELETE { ?s ?p ?o } WHERE { SELECT ?s { ?s ?p ?o } }", "must be a SELECT query"),
        ("SELECT (STR(?a) AS ?b { ?a ?p 1 }", "not closed"),
    ],
)
def test_other_queries_are_refused(query, said):
    with pytest.raises(ValueError, match=said):
        Select.parse(query)
