"""How triples and entities are kept on a Doc.

spaCy serializes `user_data`, and when it splits or joins Docs it shifts the keys shaped
`("._.", name, start_char, end_char)` but never their values. So each triple is one entry: the
key is the stretch of text that covers it, and the value a plain row with offsets relative to
that stretch:

    (checksum, relation, score, source, ((start, end, label), ...))

`Span.as_doc` also copies the keys outside the span, and `Doc.from_docs` may then move those onto
other words. The checksum of the stretch's text tells such strays from real rows, and a digest of
the row in the key's name keeps a stray from overwriting one.
"""

import struct
import zlib
from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from typing import Any

import srsly
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from .triple import Triple

ENTITIES = "entities"
# The span groups through which a first stage speaks to its second.
RELATIONS, SUBJECTS, OBJECTS = "relations", "subjects", "objects"
_ROW_PREFIX = "triple:"
# Tells "has no triples" from "nobody looked".
_MARKER = "triples_set"
# In the attrs of a span group: how its Doc was tokenized when it was written.
_TOKENS = "spacy_triples.tokens"
_SAVED_SPAN = struct.Struct(">QQQllll")


def user_data(doc: Doc) -> dict[Any, Any]:
    """`doc.user_data`, whose keys spaCy's type hints wrongly limit to strings."""
    return doc.user_data


def get_triples(doc: Doc) -> tuple[Triple, ...]:
    """The triples of a Doc, in text order."""
    return get_span_triples(doc[:])


def get_span_triples(span: Span) -> tuple[Triple, ...]:
    """The triples that lie wholly inside a span, in text order."""
    doc, low, high = span.doc, span.start_char, span.end_char
    found = (
        _from_row(doc, key[2], key[3], user_data(doc)[key])
        for key in _keys(doc, _ROW_PREFIX)
        if low <= key[2] and key[3] <= high
    )
    return tuple(sorted(filter(None, found), key=_text_order))


def set_triples(doc: Doc, triples: Iterable[Triple]) -> None:
    """Replace all triples of a Doc. Exact repeats are stored once."""
    entries = dict(_to_entry(doc, triple) for triple in triples)
    for key in list(_keys(doc, _ROW_PREFIX)):
        del user_data(doc)[key]
    user_data(doc).update(entries)
    user_data(doc)["._.", _MARKER, 0, 0] = True


def replace_triples(doc: Doc, source: str, triples: Iterable[Triple]) -> None:
    """Replace what one component wrote, and keep the rest."""
    set_triples(doc, [*(old for old in get_triples(doc) if old.source != source), *triples])


def has_triples_set(doc: Doc) -> bool:
    """Whether triples were assigned, even if none."""
    return any(_keys(doc, _MARKER))


def is_annotated(doc: Doc) -> bool:
    """Whether a Doc has triples or entities to learn from, or is known to have none."""
    return has_triples_set(doc) or ENTITIES in doc.spans or bool(doc.ents)


def get_span_group(doc: Doc, key: str) -> list[Span]:
    """The spans of a group, found by their characters.

    Retokenizing leaves a group's token indices stale, and only its bytes show the characters.
    """
    if key not in doc.spans:
        return []
    # Going through the bytes takes as long as a small encoder takes for a sentence.
    if doc.spans[key].attrs.get(_TOKENS) == _tokens_checksum(doc):
        return list(doc.spans[key])
    saved: Any = srsly.msgpack_loads(doc.spans[key].to_bytes())
    spans = (
        doc.char_span(start, end, label, kb_id, alignment_mode="expand", span_id=span_id)
        for span_id, kb_id, label, _, _, start, end in map(_SAVED_SPAN.unpack, saved["spans"])
    )
    return [span for span in spans if span is not None]


def set_scored_spans(doc: Doc, key: str, scored: Sequence[tuple[Span, float]]) -> None:
    """Replace a span group, with its scores where spaCy's `spancat` keeps them."""
    doc.spans[key] = [span for span, _ in scored]
    doc.spans[key].attrs["scores"] = [round(score, 4) for _, score in scored]
    doc.spans[key].attrs[_TOKENS] = _tokens_checksum(doc)


def get_scored_spans(doc: Doc, key: str) -> list[tuple[Span, float]]:
    """The spans of a group with their scores, which are 1 unless there is one for each."""
    spans, scores = get_span_group(doc, key), doc.spans[key].attrs.get("scores", ())
    known = map(float, scores) if len(scores) == len(spans) else [1.0] * len(spans)
    return list(zip(spans, known, strict=True))


def get_entities(doc: Doc) -> list[Span]:
    """The entity span group, or else `doc.ents`, with the arguments of all triples."""
    listed = get_span_group(doc, ENTITIES) if ENTITIES in doc.spans else doc.ents
    arguments = (span for triple in get_triples(doc) for span in triple.spans[:2])
    return _unique([*listed, *arguments])


def add_entities(doc: Doc, entities: Iterable[Span]) -> None:
    """Add to the entity span group, and fill `doc.ents` unless it was set before."""
    merged = _unique([*get_span_group(doc, ENTITIES), *entities])
    doc.spans[ENTITIES] = merged
    doc.spans[ENTITIES].attrs[_TOKENS] = _tokens_checksum(doc)
    if not doc.has_annotation("ENT_IOB"):
        doc.set_ents(filter_spans(span for span in merged if span.label))


def _tokens_checksum(doc: Doc) -> int:
    return zlib.crc32(doc.to_array("IDX").tobytes())


def _unique(spans: Iterable[Span]) -> list[Span]:
    by_place = {(span.start, span.end, span.label_): span for span in spans}
    return [by_place[place] for place in sorted(by_place)]


def _keys(doc: Doc, prefix: str) -> Iterator[tuple[str, str, int, int]]:
    return (
        key
        for key in user_data(doc)
        if type(key) is tuple and len(key) == 4 and key[0] == "._." and key[1].startswith(prefix)
    )


def _checksum(doc: Doc, start: int, end: int) -> int | None:
    stretch = doc.char_span(start, end, alignment_mode="expand")
    if stretch is None:
        return None
    offset = stretch.start_char
    return zlib.crc32(stretch.text[start - offset : end - offset].encode())


def _to_entry(doc: Doc, triple: Triple) -> tuple[tuple[str, str, int, int], tuple[Any, ...]]:
    if not isinstance(triple, Triple):
        raise TypeError(f"doc._.triples holds spacy_triples.Triple objects, not {triple!r}")
    spans = triple.spans
    if any(span.doc is not doc for span in spans):
        raise ValueError(f"the Spans of {triple} belong to another Doc")
    start = min(span.start_char for span in spans)
    end = max(span.end_char for span in spans)
    places = tuple((span.start_char - start, span.end_char - start, span.label_) for span in spans)
    row = (_checksum(doc, start, end), triple.relation, float(triple.score), triple.source, places)
    digest = blake2b(repr(row).encode(), digest_size=8).hexdigest()
    return ("._.", _ROW_PREFIX + digest, start, end), row


def _from_row(doc: Doc, start: int, end: int, row: Any) -> Triple | None:
    checksum, relation, score, source, places = row
    if checksum != _checksum(doc, start, end):
        return None
    # "expand", because a retokenizer may have merged across an edge.
    spans: list[Any] = [
        doc.char_span(start + first, start + last, label, alignment_mode="expand")
        for first, last, label in places
    ]
    subject, object_, *predicate = spans
    return Triple(subject, relation, object_, score, source, *predicate)


def _text_order(triple: Triple) -> tuple[Any, ...]:
    subject, relation, object_ = triple
    first, second = sorted((subject.start, object_.start))
    return (first, second, subject.start, subject.end, object_.end, relation, triple.source)
