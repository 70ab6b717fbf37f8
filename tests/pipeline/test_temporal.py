import json
from itertools import islice

import pytest
import spacy
from spacy.training.initialize import init_nlp
from spacy.util import registry, resolve_dot_names

from spacy_triples import doc_to_record, events_in_order, formats
from spacy_triples.decoding.bio import Tagged
from spacy_triples.decoding.temporal import Choice
from spacy_triples.encoder.model import find_encoders, get_shim, split_pieces
from spacy_triples.pipeline.tlink_pairs import Findings, _without_commas
from spacy_triples.scoring.classes import Answer, score_classes
from spacy_triples.training.auxiliary import auxiliary_target, without_auxiliary
from spacy_triples.training.evaluate import assess
from spacy_triples.training.loop import run_training
from tests.samples import TIMEML, facts

AUXILIARY = {
    "similarity": "Ada joined.\tAda joined.\t5\nAda joined.\tBob leads.\t0\n",
    "entailment": "Ada joined.\tAda never joined.\tno\nAda leads.\tAda leads.\tyes\n",
    "ner": "Ada\tB-PER\njoined\tO\n\nYork\tB-ORG\nCouncil\tI-ORG\nleads\tO\n",
}


@pytest.fixture(scope="module")
def paths(tmp_path_factory):
    folder = tmp_path_factory.mktemp("temporal")
    for name, content in (AUXILIARY | {"story.tml": TIMEML}).items():
        (folder / name).write_text(content)
    files = {"train": "story.tml", "dev": "story.tml"} | {task: task for task in AUXILIARY}
    return {f"paths.{key}": str(folder / name) for key, name in files.items()}


@pytest.fixture(scope="module")
def story(paths):
    return formats.read(paths["paths.train"])[0]


@pytest.fixture(scope="module")
def train(make_config, paths, tmp_path_factory):
    def run(name):
        config = make_config(
            paths | {"training.max_steps": 80, "training.eval_frequency": 80}, name
        )
        return spacy.load(run_training(config, tmp_path_factory.mktemp(name), gpu_id=-1))

    return run


@pytest.fixture(scope="module")
def pairs(train):
    return without_auxiliary(train("tlink_pairs"))


def test_raw_text_gives_ordered_triples(pairs, story, tmp_path):
    doc = pairs(story.text)
    expected = [("married", "before", "joined"), ("May", "includes", "founded")]
    assert facts(doc) == [*expected, ("leads", "before", "based")]
    order = [event.text for event in events_in_order(doc)]
    assert order.index("married") < order.index("joined")
    pairs.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    assert loaded.pipe_names == ["transformer", "tlink_pairs", "encoder_cleaner"]
    assert doc_to_record(loaded(loaded(story.text))) == doc_to_record(doc)
    assert [facts(d) for d in loaded.pipe(["", story.text, " "])] == [[], facts(doc), []]


def test_given_pairs_are_all_answered_in_one_encoder_pass(pairs, story, monkeypatch):
    scores = assess(pairs, [story]).scores
    assert (scores["accuracy"], scores["gold"], scores["entities_f"]) == (1, 3, 1)
    shim, calls = get_shim(next(find_encoders(pairs))), []
    encode = shim.encode
    monkeypatch.setattr(shim, "encode", lambda *a, **k: calls.append(a) or encode(*a, **k))
    doc = pairs.make_doc("Ada joined. " * 200)
    doc.spans["pairs"] = [doc[1:2], doc[598:599], doc[4:5], doc[1:2]]
    assert (len(pairs(doc)._.triples), len(calls)) == (2, 1)


def test_the_least_sure_link_of_a_cycle_gives_way(pairs):
    pipe, doc = pairs.get_pipe("tlink_pairs"), pairs.make_doc("a b c")
    before, after = (pipe.classes.index(("before", is_later)) for is_later in (False, True))
    a, b, c = ((at, at) for at in range(3))
    doc.spans["pairs"] = [doc[at : at + 1] for at in (0, 1, 1, 2, 0, 2)]
    choices = [Choice(pair, [(0.9, before), (0.1, after)]) for pair in ((a, b), (b, c))]
    choices.append(Choice((a, c), [(0.7, after), (0.3, before)]))
    pipe.set_annotations([doc], [Findings([], choices)])
    assert facts(doc) == [("a", "before", "b"), ("a", "before", "c"), ("b", "before", "c")]


def test_sentences_are_classified_up_to_the_ceiling(train, story):
    nlp = train("tlink_c")
    assessment = assess(nlp, [story])
    assert [assessment.scores[key] for key in ("accuracy", "ceiling", "majority")] == [
        0.75,
        0.75,
        0.5,
    ]
    assert "Gold, and found as" in assessment.format()
    whole, alone = nlp.pipe([story.text, "Bob founded Bolt in May."])
    assert [span.label_ for span in whole.spans["tlink_c"]][1:] == ["includes", "before"]
    assert whole.spans["tlink_c"].attrs["scores"][1] == pytest.approx(alone.cats["includes"], 1e-3)
    assert set(nlp("").cats.values()) == {0}


@pytest.mark.parametrize("name", ["tlink_c", "tlink_c_paper", "tlink_pairs"])
def test_every_parameter_gets_a_gradient(make_config, paths, name):
    nlp = init_nlp(make_config(paths, name))
    (corpus,) = resolve_dot_names(nlp.config.interpolate(), ["corpora.mixed"])
    nlp.update(list(corpus(nlp)), sgd=False)
    for _, pipe in nlp.pipeline[:-1]:
        for key, parameter in pipe.model.shims[0].module.named_parameters():
            assert key.startswith("pooler") or parameter.grad.abs().sum() > 0, key
    owners = split_pieces(next(find_encoders(nlp)), nlp.make_doc("Ada joined")).owners
    assert owners.tolist() == [0 if "paper" in name else -1, 0, 1, -1]


@pytest.mark.parametrize(
    ("sequential", "tasks"),
    [
        (False, [{None, "similarity"}, {None, "ner"}, {None, "entailment"}]),
        (True, [{"similarity"}, {"ner"}, {"entailment"}, {None}]),
    ],
)
def test_tasks_are_mixed_or_in_turn(make_config, paths, sequential, tasks):
    config = make_config(paths, "tlink_c")
    (corpus,) = resolve_dot_names(config.interpolate(), ["corpora.mixed"])
    batcher = registry.batchers.get("spacy_triples.batch_by_task.v1")(1, 1, sequential, 6)
    batches = islice(batcher(corpus(init_nlp(config))), 4)
    assert [{auxiliary_target(e)[0] for e in batch} for batch in batches] == tasks


def test_vague_as_no_answer():
    pairs = [("before", "before"), ("before", "vague"), ("vague", "after"), ("vague", "vague")]
    scores = score_classes(Answer(*pair) for pair in pairs)
    assert (scores["accuracy"], scores["f_without_vague"]) == (0.5, 0.5)
    assert scores["confusion"]["vague"] == {"after": 1, "vague": 1}


@pytest.mark.parametrize("method", ["tlink_c", "tlink_pairs"])
def test_korean_through_the_commands(cli, root, paths, tiny_encoder, tmp_path, method):
    data = root / "assets/temporal/korean"
    options = ["--method", method, "--encoder", tiny_encoder, "--steps", 2, "--no-optimize"]
    options += ["--auxiliary", f"ner={paths['paths.ner']}"]
    code, _, err = cli("train", data, "-o", tmp_path, *options)
    assert code == 0 and "Language: ko" in err, err
    assert not (tmp_path / "auxiliary_tasks").exists()
    assert json.loads(cli("evaluate", tmp_path, data, "--json")[1])["gold"] == 24


def test_a_time_neither_starts_nor_ends_with_a_comma(blank):
    doc = blank("Monday, then, May 3, 2020")
    tagged = [Tagged(*cell, 0, 1.0) for cell in ((0, 1), (3, 3), (4, 7))]
    assert [span[:2] for span in _without_commas(doc, tagged)] == [(0, 0), (4, 7)]
