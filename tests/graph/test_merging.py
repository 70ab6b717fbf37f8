import json

import pytest

from spacy_triples import Graph, doc_to_record, record_to_doc
from spacy_triples.errors import TriplesError
from spacy_triples.graph.mentions import Mention, identify


def facts(graph):
    return [(e.subject.name, e.relation, e.object.name, e.count) for e in graph.edges]


@pytest.mark.parametrize(
    ("type_", "groups"),
    [
        ("ORG", "Acme Inc.; ACME; Acme’s; the Acme Corporation | Acme Foods"),
        ("ORG", "O'Neil & Co; O’Neil and Co. | O'Neil"),
        ("ORG", "World Health Organization; WHO; W.H.O. | WTO"),
        ("ORG", "WHO; the WHO | The Who; the Who"),
        ("ORG", "Helix Labs; Helix | Google | Google Cloud | Ace Air | Ace Oil | Ace"),
        ("ORG", "Bolt Group; Bolt | 华为技术有限公司; 华为技术"),
        ("PERSON", "Ada Okafor; Okafor; Ada; Dr. Okafor; A. Okafor | Bob Ray"),
        ("PERSON", "John Smith | Mary Smith | Smith"),
        ("PERSON", "Tom Reyes | Mrs. Reyes | Mr. Reyes"),
        ("PERSON", "Bill Hale | Mrs. Hale"),
        ("PERSON", "Ken Hale | Ken Hale Jr."),
        ("PERSON", "Ada B. Okafor | Ada C. Okafor"),
        ("PLACE", "New York | York"),
        ("", "C++ | C | 1.5 | 15 | -1 | 1 | .5 | 5 | .NET | net"),
    ],
)
def test_which_names_are_one_entity(type_, groups):
    named = [group.split("; ") for group in groups.split(" | ")]
    mentions = [[Mention(0, 1, name, type_) for name in group] for group in named]
    found = identify([mention for group in mentions for mention in group])
    identities = [{found[mention] for mention in group} for group in mentions]
    assert [len(own) for own in identities] == [1] * len(named)
    assert len(set().union(*identities)) == len(named)


def test_documents_share_nodes_but_not_namesakes(record):
    graph = Graph([
        record("[John Smith|PER] left. [Smith|PER] joined [O'Neil & Co|ORG].", (1, "at", 2), id=7),
        record("[JOHN SMITH|PERSON] is at [O'Neil & Co|ENTITY]", (0, "at", 1, {"score": 1})),
        record("[Mary Smith|PERSON] and [Ada|PERSON]", (0, "met", 1)),
        record("[Smith|PERSON] and [Ada|PERSON]", (0, "met", 1)),
        record("[Bolt Group|ORG] owns [Bolt|ORG] in [Bolt|GPE]", (0, "owns", 1), (1, "in", 2)),
    ])  # fmt: skip
    assert facts(graph) == [
        ("John Smith", "at", "O'Neil & Co", 2),
        ("Mary Smith", "met", "Ada", 1),
        ("Smith", "met", "Ada", 1),
        ("Bolt Group", "owns", "Bolt", 1),
        ("Bolt", "in", "Bolt (2)", 1),
    ]
    assert graph.edges[0].score == 1
    assert graph.edges[0].evidence[1] == ("7", 17, 22, 30, 41, 0.9, "Smith joined O'Neil & Co.")


def test_a_pronoun_needs_coreference(record, blank):
    text = record("[Ada|PERSON] left. [She|] joined [Big Blue|ORG].", (1, "at", 2))
    graph = Graph(text)
    assert not graph.nodes and graph.report.counts.total() == 1
    doc = record_to_doc(blank, text)
    doc.spans["coref_clusters_1"] = [doc[0:1], doc[3:4]]
    for source in (doc, json.loads(json.dumps(doc_to_record(doc)))):
        assert facts(Graph(source, aliases={"big blue": "IBM"})) == [("Ada", "at", "IBM", 1)]


def test_open_phrases_merge_but_keep_negation_and_direction(record):
    def stating(phrase, subject=0):
        return record("[Acme|] and [Bolt|]", (subject, phrase, 1 - subject, {"source": "ollie"}))

    records = [*map(stating, ["bought", "bought", "has acquired", "didn't buy", "may buy"])]
    records += [stating("was purchased by", 1), stating("sold to"), stating("was sold to")]
    assert [(e.relation, e.count) for e in Graph(records).edges] == [
        ("bought", 4),
        ("didn't buy", 1),
        ("may buy", 1),
        ("sold to", 1),
        ("was sold to", 1),
    ]
    graph = Graph(records, relations={"part_of": ["acquired by"]})
    assert facts(graph)[0] == ("Bolt", "part_of", "Acme", 4)
    assert [edge.count for edge in Graph(records).search("acme", "buys")] == [4]
    assert facts(Graph([stating("weds"), stating("weds", 1)], symmetric=["weds"]))[0][-1] == 2


def test_found_is_searched_in_both_senses(record):
    graph = Graph([record("[Ada|PER] [Acme|ORG] [gold|]", (0, "founded", 1), (0, "finds", 2))])
    assert {edge.relation for edge in graph.search(relation="Found")} == {"founded", "finds"}
    assert len(graph.search(relation="has found")) == 2
    assert [edge.relation for edge in graph.search(relation="founded")] == ["founded"]


def test_search_lists_and_counts(record, cli, tmp_path):
    text = "[Ada Okafor|PERSON] founded [Acme|ORG] and [Bolt|ORG]. [Bob|PERSON] founded [Cogs|ORG]."
    lines = [record(text, (3, "founded", 4), (0, "founded", 1), (0, "founded", 2), id="a")]
    lines.append({"text": "Eve joined Acme.", "triples": [["Eve", "works_for", "Acme"]]})
    (file := tmp_path / "t.jsonl").write_text("".join(json.dumps(own) + "\n" for own in lines))
    code, out, _ = cli("search", file, "--subject", "okafor", "--object", "ACME Inc")
    assert (code, out.splitlines()[1]) == (0, "  a: Ada Okafor founded Acme and Bolt.")
    ranked = cli("search", file, "--relation", "founded", "--count", "subject")[1]
    assert ranked.split() == ["2", "Ada", "Okafor", "1", "Bob"]
    _, out, err = cli("search", file, "--object", "Acme", "--json", "--limit", 1)
    assert json.loads(out)["subject"] == "Eve" and "1 of 2" in err
    assert "founded, works_for" in cli("search", file, "--subject", "Oka")[2]


def test_bad_input_is_named(record):
    broken = record("[Ada|A] met [Bob|A]", (0, "met", 1))
    with pytest.raises(TriplesError, match="text 1: a cluster"):
        Graph(broken | {"clusters": [[[0, 99]]]})
    with pytest.raises(TriplesError, match="text 2: characters 0 to 3"):
        Graph([broken, broken | {"text": "Eve met Bob"}])


@pytest.mark.parametrize(
    "phrases",
    [
        ("passed", "passed by"),
        ("increased", "was increased by"),
        ("is an officer of", "is an office of"),
        ("joined", "cannot join"),
        ("joined", "refused to join"),
        ("works for", "no longer works for"),
    ],
)
def test_other_relations_stay_apart(record, phrases):
    graph = Graph(record(f"[A|] {phrase} [B|]", (0, phrase, 1)) for phrase in phrases)
    assert facts(graph) == [("A", phrase, "B", 1) for phrase in phrases]
    assert not graph.search("B")


def test_related_firms_and_descriptions_stay_apart(record):
    text = "[Bolt AG|ORG] owns [Bolt Corp|ORG] and [the plant|]"
    graph = Graph([record(text, (0, "owns", 1), (0, "owns", 2))] * 2, symmetric="Owns")
    assert [node.name for node in graph.nodes] == [
        "Bolt AG",
        "Bolt Corp",
        "the plant",
        "the plant (2)",
    ]
    assert [edge.object.name for edge in graph.search("plant")] == ["Bolt AG"] * 2


def test_a_name_is_not_the_word_that_it_looks_like(record):
    graph = Graph([
        record("[Turkey|] exports [turkey|]", (0, "exports", 1)),
        record("[Cats|] eat [apple|]", (0, "eat", 1)),
        record("Some [cats|] work at [Apple|]", (0, "at", 1)),
    ])  # fmt: skip
    assert [node.name for node in graph.nodes] == ["Turkey", "turkey", "Cats", "apple", "Apple"]


def test_a_pair_labelled_as_unrelated_is_no_edge(record):
    graph = Graph(record("[Ada|A] met [Bob|A]", (0, "met", 1), (1, "No_Relation", 0)))
    assert facts(graph) == [("Ada", "met", "Bob", 1)]
    assert graph.report.counts.total() == 1


def test_a_text_file_is_read_if_it_holds_annotations(tmp_path):
    (file := tmp_path / "t.txt").write_text("Ada met Bob.\n")
    with pytest.raises(TriplesError, match="run `extract`"):
        Graph(file)
    file.write_text("text\tsubject\trelation\tobject\nAda met Bob.\tAda\tmet\tBob\n")
    assert facts(Graph(file)) == [("Ada", "met", "Bob", 1)]
