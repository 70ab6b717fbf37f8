import json

import numpy as np
import pytest
import spacy
import torch
import transformers

from spacy_triples import record_to_doc
from spacy_triples.decoding.answers import best_answer
from spacy_triples.errors import TriplesError
from spacy_triples.openie.retrieval import Library, Passage
from tests.samples import facts


def zero_shot(models, relations, **settings):
    nlp = spacy.blank("en")
    config = {"relations": relations, "model": models["nli"], "entity_model": models["ner"]}
    nlp.add_pipe("zero_shot_relations", config=config | {"threshold": 1e-6} | settings)
    return nlp


def test_a_score_is_the_entailment_that_transformers_gives(models):
    nlp = zero_shot(models, {"employs": "{PERSON:object} joined {ORG}", "near": "{ORG} in {PLACE}"})
    entities = [{"start": 0, "end": 3, "label": "PER"}, {"start": 10, "end": 14, "label": "ORG"}]
    doc = nlp(nlp(record_to_doc(nlp, {"text": "Ada leads Acme.", "entities": entities})))
    assert facts(doc) == [("Acme", "employs", "Ada")]
    tokenizer = transformers.AutoTokenizer.from_pretrained(models["nli"])
    model = transformers.AutoModelForSequenceClassification.from_pretrained(models["nli"])
    with torch.no_grad():
        logits = model(**tokenizer(doc.text, "Ada joined Acme.", return_tensors="pt")).logits
    assert doc._.triples[0].score == pytest.approx(float(logits.softmax(1)[0, 0]), abs=0.02)


def test_it_finds_entities_and_is_saved_whole(models, cli, tmp_path):
    relations = {"a.b": "paid $5 to", "works_for": ""}
    (tmp_path / "own.json").write_text(json.dumps(relations, indent=1))
    settings = [f"model={models['nli']}", f"entity_model={models['ner']}", "threshold=1e-6"]
    options = ["--relations", tmp_path / "own.json", "-o", tmp_path / "m", "--no-optimize"]
    code, _, err = cli(
        "assemble", "zero_shot_relations", *options, *(f"--set={s}" for s in settings)
    )
    assert code == 0, err
    nlp = spacy.load(tmp_path / "m", config={"components.zero_shot_relations.model": "gone"})
    text = "Ada and Bob joined Acme in York, and Eve founded Bolt."
    empty, doc = nlp.pipe(["", text])
    assert not empty._.triples and len(doc.ents) > 1
    assert {triple.relation for triple in doc._.triples} == set(relations)


def test_a_model_for_another_task_is_refused(models, tiny_encoder):
    with pytest.raises(TriplesError, match="not trained for entities"):
        zero_shot(models, {"r": ""}, entity_model=tiny_encoder)("Ada left.")


def test_an_answer_is_neither_reversed_nor_outside_the_passage():
    logits = np.zeros((6, 2), dtype=np.float32)
    logits[1], logits[4, 0], logits[2, 1], logits[4, 1] = 99, 9, 9, 5
    assert best_answer(logits, 2, 5)[:2] == (2, 2)
    logits[0] = 30
    assert best_answer(logits, 2, 5)[2] < 1e-9


def test_the_library_finds_paragraphs_by_their_stems():
    text = "Ada founded Acme. " * 20 + "\r\n\r\n" + "Bob sells bolts in 北京. " * 20
    library = Library([("a", text), ("b", "")])
    for question in ("Who sold a bolt?", "北京"):
        (passage,) = library.search(question)
        assert passage.source == "a" and text[passage.start :] == passage.text
    assert (
        library.search("Is it the one?") == library.search("zebra") == Library([]).search("a") == []
    )


def test_ask_reads_chunks_as_int8(models, cli, tmp_path):
    options = ["--set", f"model={models['qa']}", "--set", "threshold=0", "-o", tmp_path / "m"]
    assert cli("assemble", "answer_reader", *options)[0] == 0
    text = "Nothing.\n\n" * 30 + "Ada founded Acme in York. " * 70
    (tmp_path / "a.txt").write_text(text)
    arguments = tmp_path / "a.txt", "--model", tmp_path / "m"
    answer = json.loads(cli("ask", "Who founded Acme?", *arguments, "--json")[1])["answer"]
    assert text[answer["start"] : answer["end"]] == answer["text"] != ""
    assert cli("ask", "Which zebra?", *arguments)[1].startswith("No answer")
    reader = spacy.load(tmp_path / "m").get_pipe("answer_reader")
    first, *_, last = reader._chunks("Who?", Passage("", 0, text))
    assert (first.offsets[0][0], last.offsets[-1][1]) == (0, len(text) - 1)
    assert reader._shims["answers"].precision == "int8"
