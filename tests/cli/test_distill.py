import sys

import pytest
import spacy

from spacy_triples.cli import _lessons
from spacy_triples.extraction.workers import Extractor
from spacy_triples.formats.annotations import write_docs
from tests.samples import facts


@pytest.fixture
def texts(gold, tmp_path):
    (tmp_path / "texts.txt").write_text("\n".join(doc.text for doc in gold))
    return tmp_path / "texts.txt"


@pytest.fixture
def distill(cli, trained_path, tiny_encoder, tmp_path):
    def run(*options, steps=2):
        fixed = ("-o", tmp_path / "student", "--encoder", tiny_encoder, "--no-optimize", "--lines")
        return cli("distill", trained_path, *options, *fixed, "--steps", steps)

    return run


@pytest.fixture
def lessons(monkeypatch):
    """What would be trained on. The command is interrupted there."""
    seen = []

    def stop(config, prepared, *arguments, **options):
        seen.append(prepared.train + prepared.dev)
        raise KeyboardInterrupt

    monkeypatch.setattr(sys.modules["spacy_triples.cli.distill"], "run", stop)
    return seen


def test_a_student_learns_from_plain_text(distill, texts, tmp_path):
    rates = ("learn_rate=2e-3", "head_learn_rate=5e-3")
    options = [word for rate in rates for word in ("--set", f"training.optimizer.{rate}")]
    code, out, err = distill(texts, "--variants", 0, *options, steps=160)
    assert code == 0, err
    assert [line.split()[:3] for line in out.splitlines()[-2:]] == [
        ["teacher", "strict", "100.0"],
        ["student", "strict", "100.0"],
    ]
    student = spacy.load(tmp_path / "student")
    assert facts(student("Ada joined Acme.")) == [("Ada", "works_for", "Acme")]
    assert student.get_pipe("epre").symmetric == ("spouse_of",)
    assert not list(tmp_path.glob("student/.*"))


def test_gold_is_certain_and_dev_is_never_trained_on(distill, texts, gold, lessons, tmp_path):
    (tmp_path / "gold.jsonl").write_text(
        '{"text": "Eve married Bob.", "triples": '
        '[{"subject": "Bob", "relation": "works_for", "object": "Eve", "score": 0.3}]}'
    )
    write_docs(gold[:1], tmp_path / "dev.jsonl")
    distill(texts, "--gold", tmp_path / "gold.jsonl", "--dev", tmp_path / "dev.jsonl")
    *train, dev = lessons[0]
    assert dev.text not in [doc.text for doc in train]
    (corrected,) = (doc for doc in train if doc.text == "Eve married Bob.")
    assert [(t.relation, t.score) for t in corrected._.triples] == [("works_for", 1.0)]
    assert len(train) > len(gold), "variants are added"
    assert any(triple.score < 1 for doc in train for triple in doc._.triples)


def test_labelling_is_kept_after_an_interruption(distill, texts, lessons, monkeypatch):
    distill(texts)
    monkeypatch.setattr(Extractor, "__call__", None)
    distill(texts)
    first, second = ([(doc.text, facts(doc)) for doc in docs] for docs in lessons)
    assert first == second


def test_part_of_one_long_text_is_held_out(distill, lessons, tmp_path):
    (tmp_path / "book.txt").write_text(" ".join(f"Ada joined Acme in {n}." for n in range(500)))
    assert "Holding out 1 texts" in distill(tmp_path / "book.txt", "--variants", 0)[2]
    assert sum(doc.text.count("Ada joined Acme in") for doc in lessons[0]) == 500


def test_a_refused_run_leaves_the_unfinished_one_whole(distill, texts, lessons, tmp_path):
    distill(texts)
    folder = tmp_path / "student/.checkpoints"
    (folder / "progress.json").write_text('{"step": 5, "scores": []}')
    labelled = (folder / "texts.jsonl").read_bytes()
    texts.write_text("Ada joined Acme.")
    assert "unfinished run" in distill(texts)[2]
    assert (folder / "texts.jsonl").read_bytes() == labelled


def test_mistakes_are_named(distill, texts, corpus, tmp_path, monkeypatch):
    assert "give texts" in distill()[2]
    assert "no text is left" in distill("--gold", corpus, "--variants", 0)[2]
    (tmp_path / "dull.txt").write_text("Nothing happened.")
    assert "finds no triples" in distill(tmp_path / "dull.txt")[2]
    (tmp_path / "other.jsonl").write_text('{"text": "Al met Bo.", "triples": [["Al", "r", "Bo"]]}')
    assert "not among those of --gold" in distill(texts, "--gold", tmp_path / "other.jsonl")[2]
    monkeypatch.setattr(_lessons, "MAX_CHARACTERS", 20)
    assert "give a sample" in distill(texts)[2]
