import json
from pathlib import Path

import pytest
import spacy
import torch
from spacy.cli.train import train as spacy_train

from spacy_triples.errors import TriplesError
from spacy_triples.loading import load_any
from spacy_triples.training.checkpoints import Checkpoints
from tests.samples import facts


@pytest.fixture
def train(cli, tiny_encoder, tmp_path):
    """Trains into `tmp_path / name` on a path or on records, and gives what `cli` does."""

    def run(data, *options, name="model", steps=4):
        if isinstance(data, list):
            (tmp_path / "data.jsonl").write_text("\n".join(map(json.dumps, data)))
            data = tmp_path / "data.jsonl"
        encoder = () if "--base" in options else ("--encoder", tiny_encoder)
        fixed = ("-o", tmp_path / name, "--steps", steps, "--no-optimize", *encoder)
        return cli("train", data, *fixed, *options)

    return run


def assert_same_weights(*folders):
    first, second = (
        [pipe.model.shims[0].module.state_dict() for _, pipe in spacy.load(folder).pipeline[:2]]
        for folder in folders
    )
    torch.testing.assert_close(first, second, rtol=0, atol=0)


def test_it_leaves_one_folder_and_never_overwrites_it_unasked(train, corpus, tmp_path):
    code, out, err = train(corpus)
    assert (code, out.split()[0]) == (0, "Overall")
    assert "Relations: works_for 5," in err
    assert "scores are on the training texts" in err
    assert [path.name for path in tmp_path.glob("*")] == ["model"]
    assert not list(tmp_path.glob("model/.*"))
    assert "--overwrite" in train(corpus)[2]
    (tmp_path / "model/notes").mkdir()
    assert train(corpus, "--overwrite", "--method", "bio_pair_tagger")[0] == 0
    assert [(tmp_path / "model" / name).exists() for name in ("epre", "notes")] == [False, True]


def test_spacy_train_repeats_the_run(train, tmp_path, caplog):
    records = [
        {"text": f"Ada{n} met Bob.", "triples": [[f"Ada{n}", "r", "Bob"]]} for n in range(100)
    ]
    assert "Holding out 10 of 100" in train(records)[2]
    assert "entities with no type" not in caplog.text, "train has already said so"
    spacy_train(tmp_path / "model/config.cfg", tmp_path / "again")
    assert "entities with no type" in caplog.text
    assert_same_weights(tmp_path / "model", tmp_path / "again/model-best")


def test_an_interrupted_run_resumes_to_the_same_weights(train, corpus, tmp_path, monkeypatch):
    train(corpus, name="whole", steps=42)
    save = Checkpoints.save

    def save_and_stop(self, nlp, optimizer, step, score):
        save(self, nlp, optimizer, step, score)
        if step:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Checkpoints, "save", save_and_stop)
        assert train(corpus, steps=42)[0] != 0
    assert "unfinished run with other data" in train(corpus, steps=43 + 1)[2]
    with monkeypatch.context() as patch:
        patch.chdir(tmp_path)
        Path("en_epre_own").symlink_to("model")
        with pytest.raises(TriplesError, match="training is unfinished"):
            load_any("en_epre_own")
    assert "Resuming after step 21" in train(corpus, steps=42)[2]
    assert_same_weights(tmp_path / "whole", tmp_path / "model")


def test_entities_without_relations_and_empty_texts_train(train, tmp_path):
    entities = [{"start": 0, "end": 3, "label": "PERSON"}]
    code, _, err = train([{"text": "Ada sang.", "entities": entities}, {"text": ""}], steps=80)
    assert (code, "only entities" in err) == (0, True)
    doc = spacy.load(tmp_path / "model")("Ada sang.")
    assert ([ent.text for ent in doc.ents], facts(doc)) == (["Ada"], [])


def test_a_base_model_learns_a_new_label_and_keeps_its_own(train, optimized_path, tmp_path):
    records = [
        {"text": "Bob left Acme.", "triples": [["Bob", "left", "Acme"]]},
        {"text": "Ada joined Acme.", "triples": []},
    ]
    code, out, _ = train(records, "--base", optimized_path, steps=120)
    assert (code, out.splitlines()[1].split()[:4]) == (0, ["strict", "100.0", "100.0", "100.0"])
    nlp = spacy.load(tmp_path / "model")
    assert ("Bob", "left", "Acme") in facts(nlp("Bob left Acme."))
    assert facts(nlp("Ada joined Acme.")) == [("Ada", "works_for", "Acme")]


def test_relations_across_sentences_and_edges_inside_tokens(train, tmp_path):
    text = "The U.S.-led AcmeCorp grew. Bob ran it."
    record = {
        "text": text,
        "triples": [["Bob", "ran", {"start": 13, "end": 17}], ["U.S.", "led", "Bob"]],
    }
    train([record], steps=200)
    found = facts(spacy.load(tmp_path / "model")(text))
    assert found == [("U.S.", "led", "Bob"), ("Bob", "ran", "Acme")]


def test_the_paper_preset_and_settings_of_the_config(train, corpus, tmp_path):
    assert train(corpus, "--preset", "paper", "--set", "components.epre.model.gate=add")[0] == 0
    config = spacy.load(tmp_path / "model").config.interpolate()
    head, rates = config["components"]["epre"]["model"], config["training"]["optimizer"]
    assert (head["links"], head["dense_loss"], head["gate"]) == ("starts", True, "add")
    assert rates["head_learn_rate"] == rates["learn_rate"]


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("training.dropout", "NAME=VALUE"),
        ("training.dropuot=0", "no such setting"),
        ("training.dropout=much", "dropout"),
        ("components.epre.model.gate=cat", "gate"),
    ],
)
def test_a_wrong_setting_is_named(train, corpus, setting, message):
    code, _, err = train(corpus, "--set", setting)
    assert (code, message in err.partition("Error: ")[2]) == (1, True)


def test_the_patience_follows_a_chosen_frequency(train, corpus, tmp_path):
    assert train(corpus, "--set", "training.eval_frequency=2")[0] == 0
    assert spacy.util.load_config(tmp_path / "model/config.cfg")["training"]["patience"] == 8
