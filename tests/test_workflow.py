import hashlib
from dataclasses import replace

import pytest
import spacy

from scripts.corpora import get_corpus
from scripts.fetch import fetch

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
def corpus(root, tmp_path, monkeypatch):
    monkeypatch.chdir(root)
    file = {"name": "a.json", "sha256": hashlib.sha256(b"good").hexdigest()}
    corpus = replace(get_corpus("ade"), url=(tmp_path / "up").as_uri(), files={"train": file})
    (tmp_path / "up").mkdir()
    monkeypatch.chdir(tmp_path)
    return corpus


def test_fetch_refuses_a_wrong_checksum_and_repairs_a_damaged_file(corpus, tmp_path):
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
