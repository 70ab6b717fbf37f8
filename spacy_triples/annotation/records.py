"""Between a Doc and its JSON record."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..errors import Report, TriplesError
from .schema import UNTYPED, Mention, expect, only_related, read_links, read_mentions
from .storage import (
    ENTITIES,
    add_entities,
    get_span_group,
    get_triples,
    has_triples_set,
    set_triples,
    user_data,
)
from .triple import Triple

type Record = dict[str, Any]

KEYPHRASES, CLUSTERS = "keyphrases", "clusters"
# Gold that need not be in the text, and so is kept as strings among the other keys.
TUPLES, KEYWORDS = "tuples", "keywords"
ANNOTATION_KEYS = (ENTITIES, "triples", "cats", KEYPHRASES)
# A record's other keys, as one JSON string: msgpack would turn lists into tuples.
_OTHER_KEYS = "spacy_triples.record"
_UNPLACED = "spacy_triples.unplaced"


def doc_to_record(doc: Doc) -> Record:
    """The JSON-ready record of a Doc: one line of our JSONL."""
    record = {**other_keys(doc), "text": doc.text}
    if ENTITIES in doc.spans or doc.ents:
        entities = get_span_group(doc, ENTITIES) if ENTITIES in doc.spans else doc.ents
        record[ENTITIES] = [_span_to_json(span) for span in entities]
    if has_triples_set(doc):
        record["triples"] = [_triple_to_json(triple) for triple in get_triples(doc)]
    if doc.cats:
        record["cats"] = {label: float(score) for label, score in doc.cats.items()}
    if KEYPHRASES in doc.spans:
        record[KEYPHRASES] = [_span_to_json(span) for span in get_span_group(doc, KEYPHRASES)]
    if clusters := _coreference(doc):
        record[CLUSTERS] = clusters
    return record


def record_to_doc(nlp: Language, record: Mapping[str, Any], report: Report | None = None) -> Doc:
    """The annotated Doc of a record. Tokens are cut wherever an annotation ends inside one.

    nlp: Supplies the tokenizer; no component runs.
    report: Counts repairs and drops. Without one, a triple that cannot be placed is an error.
    """
    notes = Report() if report is None else report
    text = expect(record.get("text"), str, '"text"')
    entities = read_mentions(record, ENTITIES, UNTYPED, notes)
    keyphrases = read_mentions(record, KEYPHRASES, "", notes)
    has_triples = record.get("triples") is not None
    notes.note("repeated entities, kept once", len(entities) - len(set(entities)))
    doc = nlp.tokenizer(text)
    links, unplaced = read_links(record, doc, entities, notes) if has_triples else ([], [])
    if report is None and (dropped := [n for n in notes.lines() if n.startswith("dropped")]):
        raise TriplesError(f"{dropped[0]}; spell each name as the text does")
    entities += [mention for link in links for mention in (link.subject, link.object)]
    notes.note(
        f"entities with no type, given {UNTYPED}", sum(e.label == UNTYPED for e in {*entities})
    )
    links = only_related(links, notes)
    predicates = [link.predicate for link in links if link.predicate]
    doc = _cut_tokens(doc, [*entities, *keyphrases, *predicates])

    def span(mention: Mention) -> Span:
        found = doc.char_span(*mention)
        assert found is not None
        return found

    if entities or record.get(ENTITIES) is not None:
        add_entities(doc, map(span, entities))
    # A text does state a relation if its only triples were dropped.
    if has_triples and (links or not unplaced):
        doc_triples = (
            Triple(span(subject), relation, span(object_), score, source, stated and span(stated))
            for subject, relation, object_, score, source, stated in links
        )
        set_triples(doc, doc_triples)
    if record.get(KEYPHRASES) is not None:
        doc.spans[KEYPHRASES] = [span(mention) for mention in keyphrases]
    doc.cats = _read_cats(record)
    if others := {k: v for k, v in record.items() if k != "text" and k not in ANNOTATION_KEYS}:
        doc.user_data[_OTHER_KEYS] = json.dumps(others)
    if unplaced:
        doc.user_data[_UNPLACED] = json.dumps(unplaced)
    return doc


def other_keys(doc: Doc) -> Record:
    """What a Doc's record had besides its text and annotations, such as an `id`."""
    return json.loads(doc.user_data.get(_OTHER_KEYS, "{}"))


def has_other_gold(doc: Doc) -> bool:
    """Whether a Doc is annotated with something else than entities and triples."""
    return bool(doc.cats or KEYPHRASES in doc.spans or other_keys(doc).keys() & {TUPLES, KEYWORDS})


def unplaced_triples(doc: Doc) -> list[list[str]]:
    """The triples of a Doc's record that were dropped because a name is not in the text."""
    return json.loads(doc.user_data.get(_UNPLACED, "[]"))


def _coreference(doc: Doc) -> list[list[list[int]]]:
    """From the span groups of spaCy's own coreference, or from fastcoref's extension."""
    groups = (get_span_group(doc, key) for key in doc.spans if key.startswith("coref_clusters"))
    listed = user_data(doc).get(("._.", "coref_clusters", None, None)) or ()
    places = [[[span.start_char, span.end_char] for span in group] for group in groups]
    return places or [
        [list(own) for own in cluster if type(own) in (tuple, list)] for cluster in listed
    ]


def _read_cats(record: Mapping[str, Any]) -> dict[str, float]:
    cats = expect(record.get("cats") or {}, dict, '"cats"')
    if not all(isinstance(score, int | float) for score in cats.values()):
        raise TriplesError('"cats" must map each label to a number')
    return dict(cats)


def _cut_tokens(doc: Doc, mentions: Iterable[Mention]) -> Doc:
    edges = {edge for mention in mentions for edge in (mention.start, mention.end)}
    cuts = sorted(edges.difference(*((t.idx, t.idx + len(t)) for t in doc)))
    if not cuts:
        return doc
    words: list[str] = []
    spaces: list[bool] = []
    for token in doc:
        start, end = token.idx, token.idx + len(token)
        bounds = [start, *cuts[bisect_right(cuts, start) : bisect_left(cuts, end)], end]
        words += [token.text[first - start : last - start] for first, last in pairwise(bounds)]
        spaces += [False] * (len(bounds) - 2) + [bool(token.whitespace_)]
    return Doc(doc.vocab, words=words, spaces=spaces)


def _span_to_json(span: Span) -> Record:
    return {"start": span.start_char, "end": span.end_char, "label": span.label_, "text": span.text}


def _triple_to_json(triple: Triple) -> Record:
    item = {
        "subject": _span_to_json(triple.subject),
        "relation": triple.relation,
        "object": _span_to_json(triple.object),
        "score": triple.score,
    }
    if triple.predicate is not None:
        item["predicate"] = _span_to_json(triple.predicate)
    if triple.source:
        item["source"] = triple.source
    return item
