"""DocRED's format: relations between entities, each a cluster of mentions in a document."""

from itertools import product
from typing import Any

from ..annotation.records import Record
from ..annotation.schema import expect, objects
from ..errors import Report, TriplesError
from .tokens import Tokens, member

_OWN_KEYS = ("sents", "vertexSet", "labels")


def is_docred(item: Record) -> bool:
    """Whether a JSON object is one of DocRED's documents."""
    return "vertexSet" in item


def docred_to_record(item: Record, report: Report) -> Record:
    """Our record for one document. Each entity's mentions go under "clusters", by characters."""
    tokens = Tokens(expect(item.get("sents"), list, '"sents"'))
    clusters = [
        [_mention(tokens, mention) for mention in objects({"vertexSet": vertex}, "vertexSet")]
        for vertex in expect(item.get("vertexSet"), list, '"vertexSet"')
    ]
    if not all(clusters):
        raise TriplesError('an entity in "vertexSet" has no mention')
    triples = []
    for label in objects(item, "labels"):
        heads, tails = (member(clusters, label.get(k), f'a label\'s "{k}"') for k in ("h", "t"))
        several = len(heads) > 1 or len(tails) > 1
        report.note("links between entities of several mentions, given the closest two", several)
        (_, head), (_, tail) = min(product(heads, tails), key=_distance)
        triples.append([head, label.get("r"), tail])
    record = {key: value for key, value in item.items() if key not in _OWN_KEYS} | {
        "text": tokens.text,
        "entities": [span for cluster in clusters for _, span in cluster],
        "clusters": [[[span["start"], span["end"]] for _, span in cluster] for cluster in clusters],
    }
    return record | {"triples": triples} if "labels" in item else record


def _mention(tokens: Tokens, mention: Record) -> tuple[int, Record]:
    """Its sentence and its span."""
    sentence = mention.get("sent_id")
    offset = member(tokens.sentence_starts[:-1], sentence, 'a mention\'s "sent_id"')
    match mention.get("pos"):
        case [int(start), int(end)]:
            return mention["sent_id"], tokens.span(
                offset + start, offset + end, mention.get("type")
            )
    raise TriplesError('a mention\'s "pos" must be its start and end in the sentence')


def _distance(pair: tuple[tuple[int, Record], tuple[int, Record]]) -> tuple[Any, ...]:
    (first_sentence, first), (second_sentence, second) = pair
    apart = abs(first["start"] - second["start"])
    return first == second, abs(first_sentence - second_sentence), apart
