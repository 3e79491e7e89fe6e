import pytest
from hypothesis import given
from hypothesis import strategies as st

from gleanery.udfs.values.keys import entry_codes, folded, key_of
from gleanery.udfs.values.profile import Profile


@pytest.mark.parametrize(
    ("entry", "printed"),
    [
        ("Émile Zola", "EMILE  ZOLA"),
        ("King, Ada", "Ada King"),
        ("Owls &amp; Moths", "Owls and Moths"),
        ("Heron (film)", "Heron"),
        ("2010-03-25", "March 25th, 2010"),
        ("0-306-40615-2", "9780306406157"),
        ("+1 202 555 0143", "(202) 555-0143"),
        ("http://www.example.org/", "example.org"),
        ("$1,200.00", "1200"),
    ],
)
def test_spellings_of_one_value_meet(entry, printed):
    assert key_of(printed).code in entry_codes(entry)


@pytest.mark.parametrize(("entry", "printed"), [("12.5", "125"), ("2010-03", "2010-04"), ("**", "€€"), ("Ada", "Adam")])
def test_other_values_do_not(entry, printed):
    assert key_of(printed).code not in entry_codes(entry)


@given(st.text(max_size=30))
def test_any_text_has_a_look(text):
    assert all(0 <= measure <= 1 for measure in Profile(["Ada King", "12"], 2).look(text))


def test_a_hit_is_likelier_by_chance_on_a_short_value_and_in_a_large_dictionary():
    sample = ["Owl", "Elk", "The Long Walk Home Again"]
    small, large = Profile(sample, 3), Profile(sample, 300)
    assert large.look("Ant").chance > small.look("Ant").chance > small.look("The Long Ride Home Again").chance


def test_shape_and_words_follow_the_dictionary():
    engines = Profile([f"{litres}.0 litre, {litres}00 hp" for litres in range(1, 9)], 8)
    assert engines.look("1.6 litre, 110 hp")[:2] == (1, 1)
    assert engines.look("Free delivery").words == 0
    assert engines.look("Free delivery").shape < 0.5


@given(st.text(st.characters(codec="ascii")))
def test_plain_text_is_folded_as_any_other(text):
    assert folded(text) + "e" == folded(text + "É")
