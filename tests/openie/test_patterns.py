import json

import pytest
import spacy

from spacy_triples.errors import TriplesError
from tests.samples import facts
from tests.samples_open import SENTENCES, parsed

NAMES = {
    "ORG": ["Acme", "Bolt", "Cogs Ltd", "Dyno", "Elm", "Fir"],
    "PERSON": ["Ada", "Bob", "Eve", "Ian", "Joe"],
    "GPE": ["York"],
}


@pytest.fixture
def nlp():
    nlp = spacy.blank("en")
    entries = [{"label": label, "pattern": name} for label in NAMES for name in NAMES[label]]
    nlp.add_pipe("entity_ruler").add_patterns(entries)
    return nlp


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        ("{ORG} acquired {ORG}", "Acme ACQUIRED\nCogs Ltd", ["Acme acquired Cogs Ltd"]),
        ("{ORG} acquired {ORG}", "Ada acquired Bolt. Acme never acquired Bolt.", []),
        (
            "{ORG:object} was? sold|given to {}",
            "Bolt given to Ada",
            ["Ada inverse_of_was_sold_to Bolt"],
        ),
        ("{ORG}'s chief {PERSON}", "Acme’s chief Ada", ["Acme s_chief Ada"]),
        ("{ORG} ... in {PLACE}", "Acme is based in York. Bolt. Not in York", ["Acme in York"]),
    ],
)
def test_typed_patterns(nlp, pattern, text, expected):
    nlp.add_pipe("triple_ruler").add_patterns([pattern])
    assert [" ".join(fact) for fact in facts(nlp(text))] == expected


def test_token_and_parse_patterns_survive_saving(blank, tmp_path):
    tokens = [{"role": "subject", "TAG": {"IN": ["DT", "NN"]}, "OP": "+"}, {"LOWER": "is"}]
    tokens += [{"role": "object", "POS": "ADJ"}]
    tree = [{"RIGHT_ID": "verb", "RIGHT_ATTRS": {"LOWER": "join"}}] + [
        {"LEFT_ID": "verb", "REL_OP": ">", "RIGHT_ID": role, "RIGHT_ATTRS": {"DEP": label}}
        for role, label in (("subject", "nsubj"), ("object", "dobj"))
    ]
    first, second, third = (blank.create_pipe("triple_ruler") for _ in range(3))
    first.add_patterns([{"relation": "has", "pattern": tokens}, {"relation": "x", "pattern": tree}])
    first.to_disk(tmp_path)
    for pipe in (first, second.from_disk(tmp_path), third.from_bytes(first.to_bytes())):
        doc = pipe(parsed(blank.vocab, *SENTENCES))
        assert facts(doc) == [("The sky", "has", "blue"), ("Eve", "x", "Acme")]
    with pytest.raises(TriplesError, match="with a parser"):
        first(blank("Eve joined Acme."))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{ORG} acquired ORG", "two slots"),
        ("{ORG}, {ORG}", 'needs a "relation"'),
        ("{ORG:object} of {ORG:object}", "a role twice"),
        ('{"relation": "r", "pattern": [{"LOWER": "a"}]}', 'a "subject" and an "object"'),
        (
            '{"relation": "r", "pattern": [{"role": "subject", "X": 1}, {"role": "object"}]}',
            "spaCy",
        ),
    ],
)
def test_a_bad_pattern_is_named(blank, tmp_path, line, message):
    (tmp_path / "own.txt").write_text(f"\n{line}\n")
    with pytest.raises(TriplesError, match=rf"own\.txt, line 2: .*{message}"):
        blank.create_pipe("triple_ruler").add_file(tmp_path / "own.txt")


def test_from_seeds_to_a_pipeline(nlp, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    nlp.to_disk("base")
    joined = "Ada joined Acme. Bob joined Bolt. Eve joined Dyno. Ian joined Elm."
    others = (
        "Eve heads Dyno. Ian heads Elm. Joe heads Fir. Ada and Acme. Bob and Bolt. Joe and Elm."
    )
    (tmp_path / "text.txt").write_text(f"{joined} {others}")
    (tmp_path / "seeds.csv").write_text("Subject;relation;object\nAda;at;Acme\nbob;at;Bolt\n")
    code, _, err = cli("bootstrap", "seeds.csv", "text.txt", "-o", "p.jsonl", "--base", "base")
    assert code == 0 and "Round 1, at: 2 new pairs" in err and "Round 2, at: 1 new pairs" in err
    assert (
        cli("assemble", "triple_ruler", "--patterns", "p.jsonl", "--base", "base", "-o", "m")[0]
        == 0
    )
    assert len(json.loads(cli("extract", "m", "text.txt")[1])["triples"]) == 7
    code, _, err = cli("assemble", "ollie", "--base", "base", "-o", "other")
    assert code == 1 and "with a parser" in err
    assert (
        "spacy download en_core_x" in cli("assemble", "ollie", "--base", "en_core_x", "-o", "o")[2]
    )
