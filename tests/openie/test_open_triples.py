import json
import zipfile

import pytest
import spacy
from spacy.tokens import Doc

from spacy_triples import formats
from spacy_triples.annotation.records import other_keys
from spacy_triples.errors import Report, TriplesError
from spacy_triples.openie.confidence import shipped
from spacy_triples.openie.keyphrases import rank_keyphrases
from spacy_triples.openie.ollie_learning import learn_patterns
from spacy_triples.openie.reverb import find_reverb
from spacy_triples.scoring.carb import Statement, curve, match
from spacy_triples.scoring.keyphrases import score_keyphrases
from spacy_triples.training.loop import run_training
from tests.samples import facts
from tests.samples_open import SENTENCES, parsed

RELATIVE = (
    "Ada/NNP/6/nsubj ,/,/0/punct who/WP/3/nsubj joined/VBD/0/relcl Acme/NNP/3/dobj ,/,/0/punct "
    "left/VBD/6/ROOT York/NNP/6/dobj"
)


@pytest.mark.parametrize("name", ["reverb", "ollie"])
def test_four_plain_sentences(blank, name):
    pipe = blank.create_pipe(name)
    doc = pipe(pipe(parsed(blank.vocab, *SENTENCES)))
    assert facts(doc) == [
        ("Ada", "was born in", "London"),
        ("The sky", "is", "blue"),
        ("Bob", "walked to", "town"),
        ("Eve", "did not join", "Acme"),
    ]
    assert all(t.predicate.text == t.relation and 0.3 < t.score < 1 for t in doc._.triples)
    assert pipe(blank(""))._.triples == ()
    with pytest.raises(TriplesError, match="spacy download en_core_web_sm"):
        pipe(blank("Ada left."))


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (RELATIVE, [("Ada", "joined", "Acme"), ("Ada", "left", "York")]),
        (
            "Ada/NNP/5/nsubj ,/,/0/punct Bob/NNP/0/appos and/CC/2/cc Eve/NNP/2/conj "
            "founded/VBD/5/ROOT Acme/NNP/5/dobj",
            [("Ada , Bob and Eve", "founded", "Acme")],
        ),
        (
            "Ada/NNP/1/nsubj hopes/VBZ/1/ROOT to/TO/3/aux buy/VB/1/xcomp Acme/NNP/3/dobj",
            [("Ada", "hopes", "to buy Acme")],
        ),
        (
            "Eve/NNP/3/nsubj did/VBD/3/aux not/RB/3/neg buy/VB/3/ROOT Acme/NNP/3/dobj or/CC/3/cc "
            "sell/VB/3/conj Bolt/NNP/6/dobj",
            [("Eve", "did not buy", "Acme"), ("Eve", "did not sell", "Bolt")],
        ),
    ],
)
def test_ollie_follows_the_parse(blank, sentence, expected):
    assert facts(blank.create_pipe("ollie")(parsed(blank.vocab, sentence))) == expected


def test_a_seed_teaches_another_phrasing(blank):
    plain = parsed(blank.vocab, "Ada/NNP/1/nsubj joined/VBD/1/ROOT Acme/NNP/1/dobj")
    seeds = [found.scored(shipped("reverb_weights"), "") for found in find_reverb(plain)]
    assert learn_patterns(seeds, [parsed(blank.vocab, RELATIVE)], 1) == [
        ("verb", "^relcl", "dobj", 1)
    ]


def test_carb_credits_recall_many_times_and_precision_once():
    gold = [Statement("Ada", "was born in", "London"), Statement("Ada", "was born in", "1815")]
    whole = Statement("Ada", "be born in", "London in 1815", 0.9)
    assert match(gold[0], whole) == (5 / 7, 1)
    assert match(Statement("he", "said", "no"), Statement("no", "said", "he")) == (1, 1)
    points = curve([(gold, [whole, Statement("Ada", "left", "London", 0.5)])])
    assert points.ravel().tolist() == pytest.approx([0.9, 5 / 7, 1, 0.5, 5 / 14, 1])


def test_the_tagger_learns_from_oie2016_and_is_scored_on_carb(make_config, tmp_path, cli):
    blocks = [
        "Eve/A0-B never/O joined/P-B Acme/A1-B",
        "Bob/A0-B founded/P-B Bolt/A1-B and/O leads/O Acme/O",
        "Bob/A0-B founded/O Bolt/O and/O leads/P-B Acme/A1-B in/O York/O",
    ]
    blocks[1] += " in/O York/O"
    rows = [
        "".join(f"{at}\t{word.replace('/', '\t')}\n" for at, word in enumerate(block.split()))
        for block in blocks
    ]
    data, gold = tmp_path / "train.conll", tmp_path / "gold.tsv"
    data.write_text("word_id\tword\tpred\n" + "\n".join(rows))
    settings = {"paths.train": str(data), "paths.dev": str(data)}
    settings |= {"training.max_steps": 60, "training.eval_frequency": 60}
    best = run_training(make_config(settings, "open_ie_tagger"), tmp_path, gpu_id=-1)
    texts = ["Eve never joined Acme", "", "Bob founded Bolt and leads Acme in York"]
    assert [facts(doc) for doc in spacy.load(best).pipe(texts)] == [
        [("Eve", "never joined", "Acme")],
        [],
        [("Bob", "founded", "Bolt"), ("Bob", "leads", "Acme")],
    ]
    gold.write_text("Eve never joined Acme\tjoined\tEve\tAcme\tC: he says\n")
    code, out, err = cli("evaluate", best, gold, "--json", "--format", "carb")
    assert "dropped contexts" in err
    assert (code, json.loads(out)["all"]["p"]) == (0, 0.75)


def test_keyphrases_come_best_first(blank):
    sentences = [
        "The/DT/1/det sky/NN/2/nsubj hides/VBZ/2/ROOT solar/JJ/4/amod wind/NN/2/dobj",
        "Solar/JJ/1/amod winds/NN/2/nsubj blow/VB/2/ROOT",
    ]
    doc = blank.create_pipe("keyphrase_extractor")(parsed(blank.vocab, *sentences))
    found = [span.text for span in doc.spans["keyphrases"]]
    assert found == ["solar wind", "sky"]
    scores = score_keyphrases([(["Solar winds", "plasma"], found)])
    assert scores["at_10"] == {"p": 0.5, "r": 0.5, "f": 0.5}


def test_inspec_finds_its_texts(tmp_path):
    references = tmp_path / "dev.uncontr.json"
    references.write_text(json.dumps({"1": [["solar wind"]], "2": [["lost"]]}, indent=1))
    with pytest.raises(TriplesError, match=r"Inspec\.zip"):
        formats.read(references)
    with zipfile.ZipFile(tmp_path / "Inspec.zip", "w") as archive:
        archive.writestr("Inspec/docsutf8/1.txt", "Title\nThe solar\n\twind.")
    (doc,) = formats.read(references, report=(report := Report()))
    assert (doc.text, other_keys(doc)["keywords"]) == ("Title\n\nThe solar wind.", ["solar wind"])
    assert report.counts.total() == 1


@pytest.mark.parametrize("name", ["reverb", "ollie"])
@pytest.mark.parametrize(
    "opening", ["If/IN/2/mark", "Had/VBD/2/aux", "Neither/CC/1/preconj", "Not/RB/1/neg"]
)
def test_what_the_sentence_takes_back_is_left_out(blank, name, opening):
    doc = parsed(blank.vocab, f"{opening} Ada/NNP/2/nsubj joined/VBD/2/ROOT Acme/NNP/2/dobj")
    assert not [t for t in blank.create_pipe(name)(doc)._.triples if t.subject.text == "Ada"]


def test_a_keyphrase_keeps_its_particle(blank):
    doc = Doc(blank.vocab, ["start", "-", "up"], [False] * 3, pos=["NOUN", "PUNCT", "ADP"])
    assert [span.text for span, _ in rank_keyphrases(doc)] == ["start-up"]


def test_reverb_reads_a_curly_negation(blank):
    sentence = "Eve/NNP/3/nsubj has/VBZ/3/aux n’t/NNP/3/neg bought/VBN/3/ROOT Acme/NNP/3/dobj"
    found = blank.create_pipe("reverb")(parsed(blank.vocab, sentence))
    assert facts(found) == [("Eve", "has n’t bought", "Acme")]
