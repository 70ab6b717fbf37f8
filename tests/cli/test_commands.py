import json

import pytest
import spacy

from spacy_triples import devices
from tests.samples import MARKUP


def test_convert_says_what_it_dropped(cli, tmp_path):
    source = tmp_path / "in.jsonl"
    source.write_text(
        '{"text": "Ada met Bob", "triples": [["Ada", "r", "Bob"], ["Ada", "r", "X"]]}'
    )
    code, _, err = cli("convert", source, "-o", tmp_path / "out.spacy")
    assert code == 0
    assert "1 text, 2 entities, 1 triple\n" in err
    assert f"not in the text: 1 (see {source}, line 1)" in err


def test_a_failed_conversion_keeps_the_earlier_output(cli, tmp_path):
    (tmp_path / "in.jsonl").write_text('{"text": "a"}\n{')
    (tmp_path / "out.jsonl").write_text("earlier")
    assert cli("convert", tmp_path / "in.jsonl", "-o", tmp_path / "out.jsonl")[0] == 1
    assert (tmp_path / "out.jsonl").read_text() == "earlier"
    assert len(list(tmp_path.iterdir())) == 2


def test_evaluate(cli, trained_path, corpus):
    _, out, _ = cli("evaluate", trained_path, corpus, "--json")
    assert json.loads(out)["strict"] == {"p": 1, "r": 1, "f": 1, "gold": 9}


def test_optimize_finds_its_dev_data_and_keeps_other_files(cli, trained_path, tmp_path):
    spacy.blank("en").to_disk(tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    assert "--overwrite" in cli("optimize", trained_path, "-o", tmp_path)[2]
    code, out, err = cli("optimize", trained_path, "-o", tmp_path, "--overwrite")
    assert (code, out) == (0, "")
    assert "int8. On dev, strict F1 was 100.0 and is 100.0 now" in err
    assert spacy.load(tmp_path).meta["optimization"]["precision"] == "int8"
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_evaluate_scores_another_tools_predictions(cli, tmp_path):
    gold, found, errors = (tmp_path / name for name in ("gold.csv", "found.json", "errors.txt"))
    gold.write_text(
        "text,subject,relation,object\nAda's firm is Acme.,Ada,r,Acme\nBob left Bolt.,Bob,r,Bolt"
    )
    triples = [["Ada", "r", "Acme"], ["Ada", "r", "Invented"]]
    found.write_text(json.dumps([{"text": "Ada 's firm is Acme .", "triple_list": triples}]))
    code, out, err = cli("evaluate", found, gold, "--json", "--errors", errors)
    assert (code, json.loads(out)["strict"]) == (0, {"p": 0.5, "r": 0.5, "f": 0.5, "gold": 2})
    assert "no prediction, scored as finding nothing: 1" in err
    assert "not in the text: Ada | r | Invented" in errors.read_text()
    assert "missed: Bob [ENTITY] | r | Bolt [ENTITY]" in errors.read_text()


def test_the_report_file_has_every_place(cli, tmp_path):
    source, report = tmp_path / "in.jsonl", tmp_path / "report.txt"
    source.write_text('{"text": "Ada", "triples": [["Ada", "r", "X"]]}\n' * 5)
    _, _, err = cli("convert", source, "-o", tmp_path / "out.jsonl", "--report", report)
    assert "there are no relations in it" in err
    lines = report.read_text().splitlines()
    assert lines[1:6] == lines[7:] == [f"  {source}, line {n}: 1" for n in range(1, 6)]
    assert "not annotated for relations" in lines[6]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("evaluate no_such_model DATA", "no installed pipeline"),
        ("evaluate typer DATA", "cannot load 'typer'"),
        ("convert DATA -o OUT", "must end in .jsonl or .spacy"),
        ("convert DATA -o OUT --lang zz", "language 'zz'"),
        ("train DATA -o DATA", "would replace"),
        ("extract MODEL DATA -o out.CSV", "extract writes JSONL"),
        ("evaluate DATA MODEL", "comes first"),
        ("evaluate en_epre_nothing DATA", "run `make`"),
        ("optimize MODEL -o DATA", "is not a pipeline"),
        ("train DATA -o OUT --base MODEL --lang de", "--base brings"),
        ("train DATA --dev DATA -o OUT --encoder no/such", "cannot load the encoder"),
        ("train DATA --dev DATA -o OUT --symmetric typo", "relations are"),
        ("train DATA -o OUT --gpu-id 0", "spacy-triples[gpu]"),
    ],
)
def test_mistakes_get_one_message(cli, corpus, trained_path, tmp_path, arguments, message):
    if "--gpu-id" in arguments and devices.has_cupy:
        pytest.skip("the GPU extra is installed")
    paths = {"DATA": corpus, "MODEL": trained_path, "OUT": tmp_path / "out"}
    code, out, err = cli(*(paths.get(word, word) for word in arguments.split()))
    assert (code, out) == (1, "")
    assert message in err.splitlines()[-1]


def test_evaluate_names_types_that_the_gold_lacks(cli, tmp_path):
    (gold := tmp_path / "gold.triples").write_text(MARKUP)
    (found := tmp_path / "found.triples").write_text(MARKUP.replace("O1", "W1"))
    assert "no entity of the types WORK," in cli("evaluate", found, gold)[2]
    said = cli("evaluate", gold, gold, "--symmetric", "typo")[2]
    assert "no entity" not in said and "No triple has --symmetric typo" in said
