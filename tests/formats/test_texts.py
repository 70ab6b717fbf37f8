import datetime

import pyarrow
import pyarrow.parquet
import pytest

from spacy_triples.errors import Report, TriplesError
from spacy_triples.formats.texts import read_texts

RECORDS = [{"id": "1", "text": "Ada, Bob;\nEve"}, {"id": "2", "text": "Café"}]


@pytest.fixture
def read(tmp_path, monkeypatch):
    def run(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content.encode())
        monkeypatch.chdir(tmp_path)
        return list(read_texts(path.relative_to(tmp_path), Report(), **options))

    return run


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'id,text\n1,"Ada, Bob;\nEve"\n2,Café'),
        ("a.csv", '\ufeffMy export\r\n\r\nid; Text \r\n1;"Ada, Bob;\nEve"\r\n;\r\n2;Café;;\r\n'),
        ("a.tsv", 'id\ttext\t\n1\t"Ada, Bob;\nEve"\t\n2\tCafé\t\n'),
        ("a.jsonl", '{"id": "1", "text": "Ada, Bob;\\nEve"}\n{"id": "2", "TEXT": "Café"}'),
    ],
)
def test_files_as_people_save_them(read, name, content):
    assert read(name, content) == RECORDS


def test_plain_text_keeps_its_line_ends(read):
    assert read("a.txt", "\ufeff\r\na\r\nb") == [{"id": "a.txt", "text": "\r\na\r\nb"}]
    assert read("a.txt", "a\r\n\nb", by_line=True)[1] == {"id": "a.txt:3", "text": "b"}


def test_another_field_displaces_nothing(read):
    assert read("a.csv", "text,body\nx,y", field="body") == [{"text": "y", "text#input": "x"}]


def test_parquet(tmp_path):
    columns = {"text": ["a", None], "day": [datetime.date(2020, 1, 2)] * 2, "x": [1, float("nan")]}
    pyarrow.parquet.write_table(pyarrow.table(columns), tmp_path / "a.parquet")
    assert list(read_texts(tmp_path / "a.parquet", Report())) == [
        {"text": "a", "day": "2020-01-02", "x": 1},
        {"text": "", "day": "2020-01-02", "x": None},
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "\nbody\nx", """no column is named "text".* starts with 'body'"""),
        ("a.csv", "\n", "It is empty"),
        ("a.csv", "text\nfine\nAda, Bob", "line 3: 2 fields under 1"),
        ("a.csv", 'text\n"open\nb', "line 2: not valid CSV"),
        ("a.jsonl", '{"body": "x"}', "line 1: .* --text-field"),
        ("a.parquet", "x", "not a readable Parquet"),
    ],
)
def test_broken_files_are_located(read, name, content, message):
    with pytest.raises(TriplesError, match=message):
        read(name, content)
