import pytest
from spacy.tokens import Span
from spacy.training import Example

from spacy_triples import Triple
from spacy_triples.scoring.report import format_scores, full_scores
from spacy_triples.scoring.triples import make_triples_scorer, score_triples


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
