import hashlib
from dataclasses import replace

import pytest
import spacy

from scripts import train
from scripts.corpora import get_corpus
from scripts.fetch import fetch
from spacy_triples.formats.annotations import write_docs
from spacy_triples.training.checkpoints import Checkpoints

NAMES = ["starter", "ade", "ade1", "ade2", "scierc", "conll04", "webnlg", "webnlg_star", "nyt"]
NAMES += ["duie2", "cpie", "tempeval3", "tlink_c", "matres", "tbdense"]


@pytest.mark.parametrize("name", NAMES)
def test_each_corpus_overrides_settings_that_exist(root, monkeypatch, name):
    monkeypatch.chdir(root)
    corpus = get_corpus(name)
    config = spacy.util.load_config(corpus.config)
    assert set(corpus.overrides) <= set(spacy.util.dict_to_dot(config))
    assert corpus.overrides["training.max_steps"] % corpus.overrides["training.eval_frequency"] == 0


@pytest.fixture
def upstream(root, tmp_path, monkeypatch):
    monkeypatch.chdir(root)
    file = {"name": "a.json", "sha256": hashlib.sha256(b"good").hexdigest()}
    corpus = replace(get_corpus("ade"), url=(tmp_path / "up").as_uri(), files={"train": file})
    (tmp_path / "up").mkdir()
    monkeypatch.chdir(tmp_path)
    return corpus


def test_fetch_refuses_a_wrong_checksum_and_repairs_a_damaged_file(upstream, tmp_path):
    corpus = upstream
    with pytest.raises(SystemExit, match=r"--vars\.source"):
        fetch(corpus, "upstream")
    (tmp_path / "up/a.json").write_text("bad")
    with pytest.raises(SystemExit, match="wrong checksum"):
        fetch(corpus, "upstream")
    assert not corpus.raw("train").exists()
    (tmp_path / "up/a.json").write_text("good")
    fetch(corpus, "upstream")
    corpus.raw("train").write_text("damaged")
    fetch(corpus, str(tmp_path / "up"))
    assert corpus.raw("train").read_text() == "good"


def test_the_train_step_resumes(root, tiny_encoder, gold, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    for name in ("assets", "configs"):
        (tmp_path / name).symlink_to(root / name)
    for part in ("train", "dev"):
        write_docs(gold, get_corpus("nyt").converted(part))
    save = Checkpoints.save

    def save_and_stop(self, nlp, optimizer, step, score):
        save(self, nlp, optimizer, step, score)
        if step:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Checkpoints, "save", save_and_stop)
        train.main("nyt", "-1", tiny_encoder, "42")
    train.main("nyt", "-1", tiny_encoder, "42")
    assert "Resuming after step 21" in capfd.readouterr().err
    assert spacy.load("training/nyt/model-best").get_pipe("epre").labels
    assert not list(tmp_path.rglob(".checkpoints"))
