from gleanery.udfs.records.paper_choice import Winner, choose
from gleanery.udfs.records.wrapper import Wrapper

BLANK = Wrapper("shop", "title")
HEADING = Winner("/h1", score=1.2, values=100, overlap=20, of_type=100)
SIDEBAR = Winner("/aside", score=1.5, values=30, overlap=12, of_type=30)


def test_the_same_winner_in_all_trials_is_reliable():
    assert choose(BLANK, [HEADING] * 20).reliable is True
    assert choose(BLANK, [HEADING] * 19 + [None]).reliable is False


def test_overlap_with_the_dictionary_settles_a_disagreement():
    wrapper = choose(BLANK, [SIDEBAR] * 19 + [HEADING])
    assert (wrapper.xpath, wrapper.runner_up, wrapper.score, wrapper.reliable) == ("/h1", "/aside", 1.2, False)


def test_a_winner_of_another_type_gives_way():
    numbers = HEADING._replace(of_type=50)
    assert choose(BLANK, [numbers] * 19 + [SIDEBAR]).xpath == "/aside"
    assert choose(BLANK, [numbers] * 20).xpath is None
