import pytest
from spacy.tokens import Span
from spacy.training import Example

from spacy_triples import Triple
from spacy_triples.scoring import breakdowns, triples
from spacy_triples.scoring.matching import compare
from spacy_triples.scoring.mistakes import describe_mistakes
from spacy_triples.scoring.report import format_scores
from spacy_triples.scoring.triples import make_triples_scorer


def score_triples(examples, **options):
    return triples.score_triples(compare(examples, **options))


def full_scores(examples):
    return breakdowns.full_scores(compare(examples))


@pytest.fixture
def example(blank):
    def make(found, gold=((0, "P", 2),), source=""):
        docs = [blank("Ada met Bob and Ada") for _ in range(2)]
        for doc, rows in zip(docs, (found, gold), strict=True):
            if rows is not None:
                doc._.triples = [
                    Triple(Span(doc, a, a + 1, label), "r", Span(doc, b, b + 1, "P"), 1, source)
                    for a, label, b in rows
                ]
        return Example(*docs)

    return make


@pytest.mark.parametrize(
    ("found", "expected"),
    [
        ((0, "P", 2), [1, 1, 1]),
        ((0, "X", 2), [0, 1, 1]),
        ((4, "P", 2), [0, 0, 1]),
        ((2, "P", 0), [0, 0, 0]),
    ],
)
def test_matchings(example, found, expected):
    scores = score_triples([example([found])])
    assert [scores[name]["f"] for name in ("strict", "boundaries", "string")] == expected


def test_symmetric_relations_match_either_way(example):
    assert score_triples([example([(2, "P", 0)])], symmetric={"r"})["strict"]["f"] == 1


def test_empty_gold_counts_but_missing_gold_does_not(example):
    hit = example([(0, "P", 2)])
    assert score_triples([hit, example([(0, "P", 2)], gold=[])])["strict"]["p"] == 0.5
    assert score_triples([hit, example([(0, "P", 2)], gold=None)])["strict"]["p"] == 1


def test_a_component_is_scored_on_its_own_triples(example):
    examples, scorer = [example([(0, "P", 2)], source="a")], make_triples_scorer("mine")
    assert [scorer(examples, source=name)["mine_strict_r"] for name in "ab"] == [1, 0]


def test_breakdowns(example):
    both = [(0, "P", 2), (4, "P", 2)]
    scores = full_scores([example(both[:1], both), example(both[:1])])
    assert {name: row["r"] for name, row in scores["by_overlap"].items()} == {
        "none": 1,
        "shared entity": 0.5,
    }
    assert scores["by_triples"]["2"]["gold"] == 2
    assert "100.0   66.7   80.0       3" in format_scores(scores)
    assert scores["by_length"] == {"one word": scores["entities"]}
    assert scores["by_role"]["in a triple"]["gold"] == 5
    assert list(scores["by_density"]) == ["high, from 10%"]


def test_gold_without_a_type_matches_any(example):
    assert score_triples([example([(0, "X", 2)], gold=[(0, "ENTITY", 2)])])["strict"]["f"] == 1


def test_optional_labels_count_only_if_the_gold_has_them(example):
    extra, hit = example([(0, "P", 2)], gold=[]), example([(0, "P", 2)])
    assert compare([extra], optional={"r"})[0].sides["strict"].counts() == (0, 0, 0)
    assert score_triples([extra, hit], optional={"r"})["strict"]["p"] == 0.5


def test_the_interval_is_that_of_a_proportion(example):
    examples = [example([(0, "P", 2)]), example([(2, "P", 0)])] * 200
    assert full_scores(examples)["intervals"]["strict"] == pytest.approx([0.451, 0.549], abs=0.01)


@pytest.mark.parametrize(
    ("found", "reason"),
    [((0, "X", 2), "types"), ((2, "P", 0), "direction"), ((4, "P", 2), "mention")],
)
def test_mistakes_say_what_differs(example, found, reason):
    lines = list(describe_mistakes(compare([example([(0, "P", 2)]), example([found])])))
    assert lines[:2] == [
        "Text 2",
        f"  missed, {reason} differ{'s' * (reason != 'types')}: Ada [P] | r | Bob [P]",
    ]
