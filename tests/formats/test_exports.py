"""Annotation tools' exports, as small as shows each quirk."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_triples import doc_to_record, formats
from spacy_triples.errors import Report, TriplesError
from tests.samples import facts

TEXT = "Ada joined Acme"
ADA = ("Ada", "r", "Acme")
TOKENS = TEXT.split()


def span(id_, start, end, label="X", text=TEXT):
    value = {"start": start, "end": end, "text": text[start:end], "labels": [label]}
    return {"id": id_, "type": "labels", "value": value}


def arrow(labels=("r",), direction="right", to="b"):
    return {
        "type": "relation",
        "from_id": "a",
        "to_id": to,
        "labels": labels,
        "direction": direction,
    }


def annotation(*results, **keys):
    return {"result": [span("a", 0, 3), span("b", 11, 15), *results], **keys}


def task(*annotations):
    return {"id": 1, "data": {"note": TEXT.upper() * 2, "body": TEXT}, "annotations": annotations}


def doccano(text, *places):
    entities = [
        {"id": at, "label": "X", "start_offset": start, "end_offset": end}
        for at, (start, end) in enumerate(places)
    ]
    relations = [{"from_id": 0, "to_id": 1, "type": "r"}] if places else []
    return {"text": text, "entities": entities, "relations": relations}


def prodigy(label="r", **keys):
    head, child = {"start": 0, "end": 3, "label": "X"}, {"start": 11, "end": 15, "label": None}
    relations = [{"head_span": head, "child_span": child, "label": label}]
    return {"text": TEXT, "spans": [head], "relations": relations, "answer": "accept"} | keys


def mention(sentence, start, end):
    return {"sent_id": sentence, "pos": [start, end], "type": "X"}


SAMPLES = {
    "label_studio": task(annotation(arrow())),
    "doccano": doccano(TEXT, (0, 3), (11, 15)),
    "prodigy": prodigy(),
    "casrel": {"text": TEXT, "triple_list": [ADA]},
    "spert": {
        "tokens": TOKENS,
        "entities": [{"type": "X", "start": 0, "end": 1}, {"type": "X", "start": 2, "end": 3}],
        "relations": [{"type": "r", "head": 0, "tail": 1}],
    },
    "dygie": {
        "sentences": [TOKENS[:1], TOKENS[1:]],
        "ner": [[[0, 0, "X"]], [[2, 2, "X"]]],
        "relations": [[], [[0, 0, 2, 2, "r"]]],
        "clusters": [[[0, 0], [2, 2]]],
    },
    "duie": {
        "text": TEXT,
        "spo_list": [{"subject": "Ada", "predicate": "r", "object": {"@value": "Acme"}}],
    },
    "docred": {
        "sents": [TOKENS[:1], TOKENS[1:]],
        "vertexSet": [[mention(0, 0, 1)], [mention(1, 1, 2)]],
        "labels": [{"h": 0, "t": 1, "r": "r"}],
    },
}


@pytest.fixture(scope="module")
def read(blank, tmp_path_factory):
    path = tmp_path_factory.mktemp("export") / "export.txt"

    def run(*items, format=None):
        path.write_text("".join(json.dumps(item) + "\n" for item in items))
        report = Report()
        return formats.read(path, nlp=blank, report=report, format=format), "\n".join(
            report.lines()
        )

    run.path = path
    return run


@pytest.mark.parametrize("name", SAMPLES)
def test_each_format_is_found_from_its_content_and_has_a_function(read, name):
    (doc,), _ = read(SAMPLES[name])
    assert (doc.text, facts(doc)) == (TEXT, [ADA])
    assert facts(getattr(formats, f"read_{name}")(read.path)[0]) == [ADA]


def paths(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from paths(value[key], (*path, key))


@pytest.mark.parametrize("name", SAMPLES)
def test_a_wrong_value_anywhere_gives_a_message_not_a_traceback(read, name):
    sample, refused = json.dumps(SAMPLES[name]), 0
    for *parents, key in filter(None, paths(json.loads(sample))):
        for wrong in (None, "x", -1, 10**30, 1.5, [], [[]], {}, {"a": 1}):
            holder = item = json.loads(sample)
            for parent in parents:
                holder = holder[parent]
            holder[key] = wrong
            try:
                read(item)
            except TriplesError as error:
                assert "export.txt, line 1: " in str(error)
                refused += 1
    assert refused


@pytest.mark.parametrize(
    ("results", "expected", "said"),
    [
        ([arrow(direction="left")], [ADA[::-1]], "point left"),
        ([arrow(direction="bi")], [ADA, ADA[::-1]], "both ways"),
        (
            [arrow(["r", "no_relation"])],
            [ADA],
            "'no_relation', taken as pairs that are not related",
        ),
        ([arrow([])], [("Ada", "related_to", "Acme")], "no label"),
        ([arrow(to="gone")], [], "dropped links to a span"),
        ([span("c", 3, 4), arrow(to="c")], [], "only whitespace"),
        ([span("c", 10, 15), arrow(to="c")], [ADA], "trimmed"),
        ([span("c", 4, 7, text="....Bolt"), arrow(to="c")], [], "do not fit the text"),
        ([{"type": "choices"}], [], "'choices'"),
    ],
)
def test_label_studio_quirks(read, results, expected, said):
    (doc,), report = read(task(annotation(*results)))
    assert facts(doc) == expected
    assert said in report


def test_label_studio_takes_one_finished_annotation(read):
    old, new = (annotation(arrow([year]), updated_at=year) for year in ("2024", "2025"))
    skipped = annotation(was_cancelled=True, updated_at="2026")
    (doc,), report = read(task(new, old, skipped), task(skipped), task())
    assert facts(doc)[0][1] == "2025"
    assert [line.split(": ")[1][0] for line in report.splitlines()] == ["1", "1", "1"]
    stored = (one | {"task": task()} for one in (old | {"ground_truth": True}, new))
    (doc,), _ = read(*stored)
    assert facts(doc)[0][1] == "2024"


def test_label_studio_tasks_without_spans_use_the_field_of_the_others(read):
    first = {"data": {"a": f"So {TEXT}", "b": TEXT}, "annotations": [annotation()]}
    second = {"data": {"a": "A longer title", "b": "Short"}, "annotations": [{"result": []}]}
    assert [doc.text for doc in read(first, second)[0]] == [TEXT, "Short"]


def test_label_studio_without_relations_in_the_export_is_refused(read):
    with pytest.raises(TriplesError, match="JSON-MIN"):
        read({"text": TEXT, "label": [], "annotator": 1, "annotation_id": 1})


@given(
    st.lists(st.sampled_from(["😀 ", "\r\n", "word "]), max_size=6), st.booleans(), st.booleans()
)
def test_offsets_in_utf16_or_across_crlf(read, noise, in_utf16, crlf_is_one):
    text = f"{''.join(noise)}Ada 😀 joined\r\nAcme today"

    def place(name):
        before = text[: text.index(name)]
        before = before.replace("\r\n", "\n") if crlf_is_one else before
        start = len(before.encode("utf-16-le")) // 2 if in_utf16 else len(before)
        return start, start + len(name)

    results = [
        span(id_, *place(name), text=" " * place(name)[0] + name)
        for id_, name in (("a", "Ada"), ("b", "Acme"))
    ]
    studio = {"data": {"text": text}, "annotations": [{"result": [*results, arrow()]}]}
    for item in (studio, doccano(text, place("Ada"), place("Acme"))):
        (doc,), report = read(item)
        assert (doc.text, facts(doc)) == (text, [ADA])
        assert ("corrected" in report) == (place("Acme")[0] != text.index("Acme"))


def test_doccano_says_when_offsets_are_ambiguous(read):
    (doc,), report = read(doccano("😀张三加入华为了", (2, 4), (6, 8)))
    assert facts(doc) == [("张三", "r", "华为")]
    assert "fit in several ways" in report


def test_doccano_texts_that_nobody_annotated_are_not_negatives(read):
    docs, report = read(SAMPLES["doccano"], doccano(TEXT), doccano("Other"))
    assert ["triples" in doc_to_record(doc) for doc in docs] == [True, False]
    assert "best or latest: 1" in report


def test_prodigy_keeps_the_last_accepted_answer(read):
    only_spans = {"text": TEXT, "spans": [{"start": 0, "end": 3}]}
    (doc,), report = read(prodigy("old"), prodigy(), prodigy("x", answer="reject"), only_spans)
    assert facts(doc) == [ADA]
    assert "'reject': 1" in report
    assert "no type" in report


def test_docred_links_the_closest_mentions(read):
    item = {
        "sents": [["Ada"], ["Acme", "hired", "the", "young", "Ada"]],
        "vertexSet": [[mention(0, 0, 1), mention(1, 4, 5)], [mention(1, 0, 1)]],
        "labels": [{"h": 0, "t": 1, "r": "r"}],
    }
    (doc,), _ = read(item)
    assert doc._.triples[0].subject.start == 5
    assert doc_to_record(doc)["clusters"] == [[[0, 3], [25, 28]], [[4, 8]]]


def test_duie_slots_become_relations(read):
    spo = {"subject": "张", "subject_type": "人", "predicate": "饰演"}
    spo |= {"object": {"@value": "楚", "inWork": "传"}, "object_type": {"inWork": "作品"}}
    (doc,), _ = read({"text": "张在传里演楚", "spo_list": [spo]})
    assert facts(doc) == [("张", "饰演_inWork", "传"), ("张", "饰演", "楚")]
    assert [span.label_ for span in doc._.triples[0].spans] == ["人", "作品"]


BRAT = """\
T1\tAction 5 8;17 21\tPut back
T2\tThing 9 16\tthe lid
T3\tThing 25 29\tpots
E1\tAction:T1 On:T2 On2:T3
R1\tNear Arg1:E1 Arg2:T3\t
A1\tNegated E1
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_brat(blank, tmp_path, line_end):
    (tmp_path / "a.txt").write_text("Step\nPut the lid back on pots", newline=line_end)
    (tmp_path / "a.ann").write_text(BRAT, newline=line_end)
    report = Report()
    (doc,) = formats.read(tmp_path, nlp=blank, report=report)
    put = "Put the lid back"
    assert facts(doc) == [(put, "On", "the lid"), (put, "Near", "pots"), (put, "On", "pots")]
    assert {"discontinuous", "events,", "dropped"} < {event.split()[0] for event in report.counts}
    assert not [event for event in report.counts if "skipped" in event]
    (tmp_path / "a.ann").write_text(BRAT.replace("\tThing", " Thing"))
    with pytest.raises(TriplesError, match=r"a\.ann, line 2: not a brat"):
        formats.read_brat(tmp_path / "a.txt")
