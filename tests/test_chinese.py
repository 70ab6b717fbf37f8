import json

import pytest
import spacy
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from transformers import BertConfig

from spacy_triples.cli._shared import blank_pipeline
from spacy_triples.errors import Report, TriplesError
from spacy_triples.formats.annotations import read_docs
from spacy_triples.training import recipe
from tests.samples import facts

ZH = blank_pipeline("zh")


def test_numbers_and_latin_words_stay_whole():
    words = [token.text for token in ZH("铅(Pb)限量0.5mg/kg，见GB 2762-2017")]
    assert words == [
        "铅",
        "(",
        "Pb",
        ")",
        "限",
        "量",
        "0.5",
        "mg",
        "/",
        "kg",
        "，",
        "见",
        "GB",
        "2762",
        "-",
        "2017",
    ]


@given(st.text(st.sampled_from("铅a1. \n\t\u3000。é_😀")))
def test_the_text_is_kept(text):
    assert ZH(text).text == text


def read_workbook(path, *rows):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([["文本内容", "文本关系1"], *rows]):
            sheet.write_row(number, 0, row)
    return list(read_docs(ZH, path, Report()))


def test_cpie_rows_have_inclusive_ends_and_may_run_past_the_header(tmp_path):
    row = [
        " 厚度0.2，宽度3",
        "{[3, 5],数值},{[1, 2],属性},参数关系",
        "{[9, 9],数值},{[7, 8],属性},参数关系",
    ]
    (doc,) = read_workbook(tmp_path / "a.xlsx", [], row)
    assert facts(doc) == [("0.2", "参数关系", "厚度"), ("3", "参数关系", "宽度")]
    assert doc._.triples[0].subject.label_ == "数值"
    with pytest.raises(TriplesError, match=r"row 2: '3-5' is not one triple"):
        read_workbook(tmp_path / "b.xlsx", ["厚度", "3-5"])


@pytest.mark.parametrize("method", ["bio_pair_tagger", "cpie"])
def test_a_long_argument_is_learnt_and_printed(cli, tiny_encoder, tmp_path, method):
    effect = "可以" + "提高效率，" * 19 + "降成本"
    record = {"text": f"A1法{effect}。", "triples": [["A1法", "优点", effect]]}
    (tmp_path / "data.jsonl").write_text(json.dumps(record))
    rates = ("--set", "training.optimizer.head_learn_rate=0.01", "--steps", 39, "--no-optimize")
    options = ("--method", method, "--encoder", tiny_encoder, "-o", tmp_path / "model", *rates)
    code, out, err = cli("train", tmp_path / "data.jsonl", *options)
    assert code == 0, err
    assert f"(A1法, 优点, {effect}; " in out
    assert [token.text for token in spacy.load(tmp_path / "model")("2004年")] == ["2004", "年"]


@pytest.mark.parametrize(("encoder", "layers"), [(None, 3), ("chosen", None)])
def test_the_fast_preset_cuts_only_its_own_encoder(monkeypatch, tmp_path, encoder, layers):
    monkeypatch.setattr(recipe, "encoder_config", lambda name: BertConfig())
    source = recipe.Source(tmp_path, "all", None)
    chosen = ("zh", "fast", encoder, None, (), None, 0, None, {})
    config = recipe.make_config(recipe.Recipe("epre", source, source, 9, True, *chosen))
    model = config["components"]["transformer"]["model"]
    assert model["name"] == (encoder or "google-bert/bert-base-chinese")
    assert model["transformer_config"].get("num_hidden_layers") == layers
