"""SpERT's format (ADE, SciERC, CoNLL04): tokens, with entities by token offsets."""

from ..annotation.records import Record
from ..annotation.schema import expect, objects
from ..errors import Report
from .tokens import Tokens, member


def is_spert(item: Record) -> bool:
    """Whether a JSON object is one of SpERT's sentences."""
    return "tokens" in item and "entities" in item and "text" not in item


def spert_to_record(item: Record, report: Report) -> Record:
    """Our record for one sentence."""
    tokens = Tokens([item.get("tokens")])
    entities = []
    for entity in objects(item, "entities"):
        start, end = (expect(entity.get(k), int, f'an entity\'s "{k}"') for k in ("start", "end"))
        entities.append(tokens.span(start, end, entity.get("type")))
    triples = []
    for relation in objects(item, "relations"):
        head, tail = (
            member(entities, relation.get(key), f'a relation\'s "{key}"')
            for key in ("head", "tail")
        )
        triples.append([head, expect(relation.get("type"), str, 'a relation\'s "type"'), tail])
    others = {k: v for k, v in item.items() if k not in ("tokens", "relations")}
    record = others | {"text": tokens.text, "entities": entities}
    return record | {"triples": triples} if "relations" in item else record
