"""Running a pipeline over a stream of records, whatever their length."""

from collections.abc import Iterable, Iterator
from typing import Any

from spacy.language import Language

from .annotation.records import KEYPHRASES, Record, doc_to_record
from .annotation.storage import ENTITIES
from .errors import Report, TriplesError

# The encoder's output for a batch is held at once, at about 1 KB a character.
_BATCH_CHARACTERS = 200_000
# Where to cut a text that is too long for spaCy, best first.
_SEAMS = (("\n\n", "\r\n\r\n"), (". ", ".\n", ".\r\n", "。"), ("\n",), (" ",))


def extract_records(nlp: Language, records: Iterable[Record], report: Report) -> Iterator[Record]:
    """One record of results per record of text, in order.

    If reading fails, the results of all earlier records come before the error.
    """
    for batch in _batches(records, nlp.batch_size):
        parts = [list(_cut(record["text"], nlp.max_length)) for record in batch]
        texts = (text for own in parts for _, text in own)
        docs = nlp.pipe(texts, batch_size=1 if len(parts[0]) > 1 else None)
        for record, own in zip(batch, parts, strict=True):
            found: Record = {ENTITIES: [], "triples": []}
            for offset, _ in own:
                _add(found, doc_to_record(next(docs)), offset)
            if any(record.get(key) for key in found):
                report.place = ""
                report.note("records whose own entities or triples were replaced by predictions")
            yield record | found


def _batches(records: Iterable[Record], size: int) -> Iterator[list[Record]]:
    batch: list[Record] = []
    characters = 0
    try:
        for record in records:
            characters += len(record["text"])
            if batch and (len(batch) == size or characters > _BATCH_CHARACTERS):
                yield batch
                batch, characters = [], len(record["text"])
            batch.append(record)
    except TriplesError, OSError:
        yield batch
        raise
    if batch:
        yield batch


def _cut(text: str, limit: int) -> Iterator[tuple[int, str]]:
    """Parts of at most `limit` characters, each with its offset."""
    start = 0
    while len(text) - start > limit:
        end = _last_seam(text, start + limit // 2, start + limit)
        yield start, text[start:end]
        start = end
    yield start, text[start:]


def _last_seam(text: str, low: int, high: int) -> int:
    for seams in _SEAMS:
        ends = [at + len(seam) for seam in seams if (at := text.rfind(seam, low, high)) >= 0]
        if ends:
            return max(ends)
    return high


def _add(found: Record, part: Record, offset: int) -> None:
    for key in (ENTITIES, "triples", KEYPHRASES):
        if key in part:
            found.setdefault(key, []).extend(_shifted(item, offset) for item in part[key])
    if "cats" in part:
        found.setdefault("cats", part["cats"])


def _shifted(item: Any, offset: int) -> Any:
    if not offset or not isinstance(item, dict):
        return item
    if "start" in item:
        return item | {"start": item["start"] + offset, "end": item["end"] + offset}
    return {key: _shifted(value, offset) for key, value in item.items()}
