"""SpERT's format (ADE, SciERC, CoNLL04): tokens, with entities by token offsets."""

from itertools import accumulate

from ..annotation.records import Record
from ..annotation.schema import expect
from ..errors import TriplesError


def spert_to_record(item: Record) -> Record:
    """Our record for one sentence. Its text is the tokens joined by spaces."""
    tokens = [expect(token, str, "a token") for token in expect(item["tokens"], list, '"tokens"')]
    starts = [0, *accumulate(len(token) + 1 for token in tokens)]
    entities = []
    for entity in _objects(item, "entities"):
        start, end = (expect(entity.get(k), int, f'an entity\'s "{k}"') for k in ("start", "end"))
        if not 0 <= start < end <= len(tokens):
            raise TriplesError(
                f"an entity runs from token {start} to {end}, but there are {len(tokens)} tokens; "
                f"offsets count from 0 and exclude the end"
            )
        label = expect(entity.get("type"), str, 'an entity\'s "type"')
        entities.append({"start": starts[start], "end": starts[end] - 1, "label": label})
    triples = []
    for relation in _objects(item, "relations"):
        head, tail = (
            expect(relation.get(k), int, f'a relation\'s "{k}"') for k in ("head", "tail")
        )
        if not (0 <= head < len(entities) and 0 <= tail < len(entities)):
            raise TriplesError(
                f"a relation joins entities {head} and {tail}, but there are {len(entities)}; "
                f'"head" and "tail" count the entities from 0'
            )
        label = expect(relation.get("type"), str, 'a relation\'s "type"')
        triples.append([entities[head], label, entities[tail]])
    others = {k: v for k, v in item.items() if k not in ("tokens", "relations")}
    return others | {"text": " ".join(tokens), "entities": entities, "triples": triples}


def _objects(item: Record, key: str) -> list[Record]:
    members = expect(item.get(key), list, f'"{key}"')
    return [expect(member, dict, f'each of "{key}"') for member in members]
