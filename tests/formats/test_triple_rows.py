import pytest
import xlsxwriter

from spacy_triples import doc_to_record, formats
from spacy_triples.errors import Report, TriplesError
from spacy_triples.formats.texts import read_texts
from tests.samples import facts

TEXT = "Ada, born 1975, joined Acme"
EXPECTED = [[("Ada", "born", "1975"), ("Ada", "joined", "Acme")], []]
CLEAN = f'text,subject,relation,object\n"{TEXT}",Ada,born,1975\nNo,,,\n"{TEXT}",Ada,joined,Acme\n'


@pytest.fixture
def read(blank, tmp_path):
    def run(content, name="a.csv"):
        (tmp_path / name).write_bytes(content.encode())
        return formats.read(tmp_path / name, nlp=blank, report=Report())

    return run


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CLEAN),
        ("a.txt", "\ufeffMy list\r\n\r\n" + CLEAN.replace("\n", "\r\n,,,\r\n")),
        ("a.csv", f"Head;Tail;LABEL;Sentence\nAda;1975;born;{TEXT}\nAda; Acme ;joined;\n;;;No"),
    ],
)
def test_tables_as_people_save_them(read, name, content):
    assert list(map(facts, read(content, name))) == EXPECTED


def test_workbooks(tmp_path):
    rows = [["Title"], [], ["Text", "Subject", "Relation", "Object"]]
    rows += [[TEXT, "Ada", "born", 1975], [], [TEXT, "Ada", "joined", "Acme"], ["No"]]
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet("Notes").write(0, 0, "Read me")
        sheet = book.add_worksheet()
        for at, row in enumerate(rows):
            sheet.write_row(at, 1, row)
    report = Report()
    assert list(map(facts, formats.read(tmp_path / "a.xlsx", report=report))) == EXPECTED
    assert "sheet Notes" in report.lines()[0]
    assert [row["text"] for row in read_texts(tmp_path / "a.xlsx", report)] == [TEXT, TEXT, "No"]


def test_types_offsets_and_letter_case(read):
    header = "id,text,subject,subject_type,subject_start,subject_end,relation,object\n"
    (doc,) = read(header + "7,a b a c,a,X,0,1,r,c\n7,a b a c,a,x,,,R,c\n7,a b a c,b,X,,,r,c")
    found = [(t.subject.start, t.subject.label_, t.relation) for t in doc._.triples]
    assert found == [(0, "X", "r"), (1, "X", "r"), (2, "X", "r")]
    assert doc_to_record(doc)["id"] == "7"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("subject,relation,object\na,r,b", 'header names "text"'),
        ("text,subject,relation,object\na b,a,,b", "line 2: the relation is empty"),
        ("text,subject,relation,object\n,a,r,b", "line 2: the text is empty"),
        ("PK\x03\x04 an archive", "unpack it"),
    ],
)
def test_broken_tables_are_explained(read, content, message):
    with pytest.raises(TriplesError, match=message):
        read(content)
