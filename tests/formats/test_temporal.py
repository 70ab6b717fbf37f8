import json

import pytest

from spacy_triples import formats
from spacy_triples.annotation.link_sentences import link_sentences
from spacy_triples.errors import Report, TriplesError
from spacy_triples.formats.auxiliary import read_pairs, read_tagged
from tests.samples import TIMEML, facts

I2B2 = """<ClinicalNarrativeTemporalAnnotation>
<TEXT><![CDATA[
A D&C was done on Monday.]]></TEXT>
<TAGS>
<EVENT id="E0" start="3" end="6" text="D&C" type="TREATMENT"/>
<TIMEX3 id="T0" start="19" end="25" text="Monday" type="DATE"/>
<TLINK id="TL0" fromID="E0" toID="T0" type="OVERLAP"/>
<TLINK id="TL1" fromID="E0" toID="E9" type="BEFORE"/>
</TAGS>
</ClinicalNarrativeTemporalAnnotation>"""


@pytest.fixture
def story(tmp_path):
    (tmp_path / "story.tml").write_text(TIMEML)
    return tmp_path / "story.tml"


def test_timeml_links_name_instances(story):
    report = Report()
    (doc,) = formats.read(story, report=report)
    assert facts(doc) == [
        ("joined", "after", "married"),
        ("founded", "is_included", "May"),
        ("leads", "before", "based"),
    ]
    assert [e.label_ for e in doc.ents] == ["EVENT"] * 3 + ["TIME"] + ["EVENT"] * 2
    assert sorted(report.counts) == [
        "dropped links to an event or a time that is not in the text",
        "links to the creation time, which only tlink_c learns",
    ]


def test_each_link_gives_its_sentence(story, blank, cli):
    expected = [{"after": 1, "before": 1}, {"includes": 1}, {"before": 1}]
    sentences = list(link_sentences(blank, formats.read(story), Report()))
    assert [doc.cats for doc in sentences] == expected
    assert sentences[1].text == "Bob founded Bolt in May."
    assert [doc.cats for doc in link_sentences(blank, sentences, Report())] == expected
    output = story.with_suffix(".jsonl")
    assert cli("convert", story, "-o", output, "--link-sentences")[0] == 0
    assert [json.loads(line)["cats"] for line in output.read_text().splitlines()] == expected


@pytest.mark.parametrize(
    ("rows", "triples", "dropped"),
    [
        (
            "story\tjoined\tfounded\t2\t3\tBEFORE\nstory\tran\tfounded\t1\t3\tVAGUE\n",
            [("joined", "before", "founded")],
            "dropped links whose verb is another word in the TimeML file",
        ),
        (
            "\ufeffstory;e1;t1;ii\r\n\r\nother;e1;e2;v\r\n",
            [("joined", "is_included", "May")],
            "dropped links whose TimeML file is missing",
        ),
    ],
)
def test_a_list_replaces_the_links_of_its_documents(story, rows, triples, dropped):
    listed, report = story.parent / "lists/links.txt", Report()
    listed.parent.mkdir()
    listed.write_text(rows, encoding="utf-8")
    with pytest.raises(TriplesError, match="--texts"):
        formats.read(listed)
    (doc,) = formats.read(listed, texts=story.parent, report=report)
    assert (facts(doc), dict(report.counts)) == (triples, {dropped: 1})
    listed.write_text(rows + "story\tbroken\n", encoding="utf-8")
    with pytest.raises(TriplesError, match=r"links\.txt, line [34]: a row must have"):
        formats.read(listed, texts=story.parent)


def test_i2b2_in_a_folder_with_other_xml(tmp_path):
    (tmp_path / "1.xml").write_text(I2B2)
    (tmp_path / "settings.xml").write_text("<broken")
    (doc,) = formats.read(tmp_path, report=(report := Report()))
    assert facts(doc) == [("D&C", "overlap", "Monday")]
    assert report.counts["dropped links to a span that is missing or was dropped"] == 1
    assert report.counts["skipped files of other types"] == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<TimeML>\n<TEXT>a & b</TEXT></TimeML>", "line 2: not well-formed"),
        ('<!DOCTYPE TimeML [\n<!ENTITY a "b">]><TimeML>&a;</TimeML>', "line 2: the XML entity 'a'"),
        ('<!DOCTYPE TimeML [<!ENTITY a SYSTEM "own.txt">]><TimeML>&a;</TimeML>', "entity 'a'"),
        ('<!DOCTYPE TimeML SYSTEM "own.txt"><TimeML>&a;</TimeML>', "entity 'a'"),
        ("<TimeML>" * 500, "nested more than 100"),
        ("<html/>", "its root is <html>"),
    ],
)
def test_bad_xml_is_named(tmp_path, content, message):
    (tmp_path / "bad.tml").write_text(content)
    with pytest.raises(TriplesError, match=rf"bad\.tml.*{message}"):
        formats.read(tmp_path)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain.csv", '"a, ""b",c,4\n'),
        ("named.csv", 'Title\nSentence1;sentence2;score\n"a, ""b"; c;4\n'),
        ("named.tsv", 'id\tSentence_A\tsentence_B\tscore\r\n1\ta, "b\tc\t4.0\r\n\r\n'),
        ("klue.json", '[{"sentence1": "a, \\"b", "sentence2": "c", "labels": {"label": 4}}]'),
    ],
)
def test_sentence_pairs(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert list(read_pairs(tmp_path / name, "similarity", Report())) == [('a, "b', "c", 4.0)]


def test_bio_columns_of_words_and_of_characters(tmp_path):
    file = tmp_path / "ner.tsv"
    content = "New\tB-LOC\nYork\tI-LOC\n\t\n## note\n김\tB-PS\n은\tO\n \tO\n또\tO\n"
    file.write_text(content, encoding="utf-8")
    assert list(read_tagged(file)) == [("New York", [(0, 8, "LOC")]), ("김은 또", [(0, 1, "PS")])]
