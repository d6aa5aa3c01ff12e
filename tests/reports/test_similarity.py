import pytest

from classlib.reports.class_report.similarity import similar_pairs
from tests.reports.classes import mark, results, student

USUAL = "def odds(p):\n    return p / (1 - p)"
OWN = """\
def odds(p):
    against = np.subtract(np.ones_like(p), np.clip(p, 1e-12, 1 - 1e-12))
    ratios = [top / bottom for top, bottom in zip(np.ravel(p), np.ravel(against))]
    return np.array(ratios).reshape(np.shape(p))[()] if len(ratios) > 0 else None"""
RENAMED = OWN.replace("against", "q").replace("ratios", "out").replace("top", "t")
PROSE = (
    "The interval is wide because only nine patients had the exposure, and so I would not tell "
    "the clinic that the effect is large, merely that it is likely to be above one and deserves "
    "a second study with many more patients drawn from several different hospitals."
)


def pairs(*answers, starter="", size=20):
    answers = [*answers, *[USUAL] * (size - len(answers))]
    students = (student(n, mark("odds", answer=text)) for n, text in enumerate(answers))
    return similar_pairs(results(*students, starter=starter), most=2)


@pytest.mark.parametrize(
    ("first", "second"),
    [(OWN, OWN), (OWN, RENAMED), (OWN, OWN.replace("\n", "  # mine\n\n")), (PROSE, PROSE.lower())],
)
def test_a_copy_is_found_however_it_is_dressed(first, second):
    (pair,), count = pairs(USUAL, first, USUAL, second)
    assert (pair.first.id, pair.second.id, count) == ("sim001", "sim003", 1)
    assert "".join(passage.text for passage in pair.matches[0].second) == second


def test_only_what_is_rare_is_marked():
    (pair,), _ = pairs(f"{USUAL}\n# {PROSE}", f"{USUAL}\n# {PROSE}")
    marked = "".join(passage.text for passage in pair.matches[0].first if passage.shared)
    assert PROSE in marked
    assert "def odds" not in marked


def test_starter_code_does_not_count():
    assert pairs(OWN, OWN, starter=OWN) == ([], 0)


def test_an_answer_that_many_share_does_not_count():
    assert pairs(*[OWN] * 6) == ([], 0)


def test_different_prose_is_not_alike():
    assert pairs(PROSE, PROSE[::-1]) == ([], 0)


def test_a_ring_of_three_is_found_and_counted():
    shown, count = pairs(OWN, OWN, OWN)
    assert (len(shown), count) == (2, 3)


def test_two_students_are_too_few_to_say_what_is_rare():
    assert pairs(OWN, OWN, size=2) == ([], 0)
