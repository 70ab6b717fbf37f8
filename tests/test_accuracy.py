"""The benchmark runner, and the page that is made from its results."""

import json
from pathlib import Path

import pytest
import spacy

from benchmarks import accuracy, accuracy_page, reliability, runs
from benchmarks.stages import stage_scores
from spacy_triples.formats.annotations import write_docs


def test_the_page_shows_the_stored_results(root, monkeypatch):
    monkeypatch.chdir(root)
    for path, content in accuracy_page.render().items():
        assert path.read_text(encoding="utf-8") == content, "run benchmarks.accuracy_page"
    listed = {run.result_file for row in runs.read_rows() for run in row.runs}
    assert set(runs.RESULTS.glob("*.json")) <= listed


def test_curves_are_pooled_by_their_triples():
    first, second = ([{"near": 0.9, "score": 0.9, "p": p, "found": n}] for p, n in [(1, 3), (0, 1)])
    (point,) = reliability.pool([first, second])
    assert point == pytest.approx({"near": 0.9, "score": 0.9, "p": 0.75, "found": 4})


def test_a_trial_sees_no_test_set_and_is_trained_once(
    root, gold, tiny_encoder, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    Path("assets").symlink_to(root / "assets")
    row = f'title = "Tiny"\ncorpora = ["ade"]\noptions = "--steps 2 --encoder {tiny_encoder}"\n'
    for path, content in {runs.RUNS: f"[[trials]]\n{row}", accuracy_page.PAGE: ""}.items():
        path.parent.mkdir()
        path.write_text(content)
    (run,) = runs.read_rows()[0].runs
    for part in ("train", "dev"):
        write_docs(gold, run.data(part))
    accuracy.main()
    assert "test" not in run.result()
    assert run.result()["seconds"] > 0

    monkeypatch.setattr(accuracy, "subprocess", None)
    write_docs(gold[:1], run.data("test"))
    runs.RUNS.write_text(f"[[main]]\n{row}")
    accuracy_page.PAGE.write_text("<!-- main -->\n<!-- end -->\n")
    accuracy.main()
    assert json.loads(run.result_file.read_text())["test"]["strict"]["gold"] == 1
    assert "| Tiny | **" in accuracy_page.PAGE.read_text()
    runs.RUNS.write_text(f"[[main]]\n{row}seeds = 2")
    assert "| Tiny (only 1 of 2 runs) | **" in accuracy_page.render()[accuracy_page.PAGE]


def test_a_student_waits_for_its_teacher_and_stands_beside_it(root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("assets").symlink_to(root / "assets")
    commands = []
    monkeypatch.setattr(accuracy, "_make", lambda output, command, folder: commands.append(command))
    row = runs.Row("distilled", "Small", ["ade"], "--steps 1", teacher="--steps 2")
    (run,) = row.runs
    accuracy._build(run, -1)
    assert [command[0] for command in commands] == ["train", "optimize", "distill", "optimize"]
    assert commands[2][1:4] == [run.teacher.folder / "int8", "--gold", run.data("train")]
    assert run.name != runs.Run("ade", run.options).name
    runs.RESULTS.mkdir(parents=True)
    for own, f1 in ((run, 0.7), (run.teacher, 0.8)):
        cost = {"seconds": 1, "threads": 1, "gflops": 1, "bfloat16": False}
        own.result_file.write_text(json.dumps(cost | {"test": {"strict": {"f": f1}}}))
    assert accuracy_page._cells(row).items() >= {"Test F1": "**70.0**", "Teacher": "80.0"}.items()


def test_each_stage_is_scored_alone(method_path, gold):
    tagger, cpie = (spacy.load(method_path(name)) for name in ("bio_pair_tagger", "cpie"))
    assert set(stage_scores(tagger, gold[:-1]).values()) == {1.0}
    scores = stage_scores(cpie, [gold[0], gold[3], gold[5]])
    # A lookup links Ada to Bolt, which she never joined.
    assert scores.pop("all pairs by lookup") == pytest.approx(0.8)
    assert set(scores.values()) == {1.0}
