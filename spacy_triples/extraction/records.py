"""Running a pipeline over a stream of records, whatever their length."""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from typing import Any

from spacy.language import Language

from ..annotation.parts import cut_text
from ..annotation.records import CLUSTERS, KEYPHRASES, Record, doc_to_record
from ..annotation.storage import ENTITIES
from ..errors import TriplesError

BATCH_RECORDS = 256
# The encoder's output for a batch is held at once, at about 1 KB a character.
BATCH_CHARACTERS = 200_000
# Past this many words, the vocabulary forgets those of each batch, or it would grow without end.
_MAX_VOCABULARY = 100_000


def extract_records(nlp: Language, records: Iterable[Record]) -> Iterator[Record]:
    """One record of results per record of text, in order."""
    for batch in in_batches(records, nlp.batch_size):
        with nlp.memory_zone() if len(nlp.vocab) > _MAX_VOCABULARY else nullcontext():
            results = list(_extract_batch(nlp, batch))
        yield from results


def _extract_batch(nlp: Language, batch: list[Record]) -> Iterator[Record]:
    parts = [list(cut_text(record["text"], nlp.max_length)) for record in batch]
    texts = (text for own in parts for _, text in own)
    docs = nlp.pipe(texts, batch_size=1 if len(parts[0]) > 1 else None)
    for record, own in zip(batch, parts, strict=True):
        found: Record = {ENTITIES: [], "triples": []}
        for offset, _ in own:
            _add(found, doc_to_record(next(docs)), offset)
        yield record | found


def in_batches(
    records: Iterable[Record], size: int, max_characters: int = BATCH_CHARACTERS
) -> Iterator[list[Record]]:
    """Batches within both limits. If reading fails, the records so far come before the error."""
    batch: list[Record] = []
    characters = 0
    try:
        for record in records:
            characters += len(record["text"])
            if batch and (len(batch) == size or characters > max_characters):
                yield batch
                batch, characters = [], len(record["text"])
            batch.append(record)
    except TriplesError, OSError:
        if batch:
            yield batch
        raise
    if batch:
        yield batch


def _add(found: Record, part: Record, offset: int) -> None:
    for key in (ENTITIES, "triples", KEYPHRASES):
        if key in part:
            found.setdefault(key, []).extend(_shifted(item, offset) for item in part[key])
    for cluster in part.get(CLUSTERS, ()):
        found.setdefault(CLUSTERS, []).append([[a + offset, b + offset] for a, b in cluster])
    if "cats" in part:
        found.setdefault("cats", part["cats"])


def _shifted(item: Any, offset: int) -> Any:
    if not offset or not isinstance(item, dict):
        return item
    if "start" in item:
        return item | {"start": item["start"] + offset, "end": item["end"] + offset}
    return {key: _shifted(value, offset) for key, value in item.items()}
