"""Records with triples, from files or from Docs. Our own output is read without spaCy."""

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

lazy import spacy
lazy from spacy.language import Language

from ..annotation.schema import expect, says_unrelated
from ..errors import Report, TriplesError, located
from ..formats.files import STANDARD_STREAM, list_files, name_of, read_lines
from ..formats.jsonl import read_json_records
from ..formats.names import JSON_SUFFIXES, SUFFIXES
from ..formats.tables import WantedColumns, read_table
lazy from ..annotation.records import Record, doc_to_record, record_to_doc
lazy from ..formats.annotations import is_raw_text, read_docs

_ALIAS_COLUMNS = WantedColumns(
    lambda names: {"alias", "name"} <= set(map(str.casefold, names)),
    "found no header with alias and name; add it",
)


def read_records(source: Any, report: Report) -> Iterator[Record]:
    """Checked records, each with an "id", "entities" and "triples" that have offsets.

    source: A file or folder, a Doc, a record, or any number of Docs and records.
    """
    if isinstance(source, str | os.PathLike):
        files = list_files(Path(source), SUFFIXES, report)
        placed: Iterable[Any] = chain.from_iterable(_read(file, report) for file in files)
    else:
        items = [source] if isinstance(source, Mapping) or hasattr(source, "vocab") else source
        placed = ((f"text {number}", item) for number, item in enumerate(items, start=1))
    for place, item in placed:
        report.place = place
        record = item if isinstance(item, dict) else _from_doc(item)
        if not _is_plain(record):
            with located(place):
                record = doc_to_record(record_to_doc(_tokenizer(), record, report))
        with located(place):
            _check_clusters(record)
        named = {"id": place if record.get("id") in (None, "") else str(record["id"])}
        yield record | named | {key: record.get(key) or [] for key in ("entities", "triples")}


def read_aliases(path: Path, report: Report) -> dict[str, str]:
    """From a table with the columns alias and name."""
    aliases: dict[str, str] = {}
    for place, row in read_table(path, _ALIAS_COLUMNS, report):
        cells = {key.casefold(): str(value or "").strip() for key, value in row.items()}
        alias, name = cells.get("alias"), cells.get("name")
        if not (alias and name) or aliases.setdefault(alias, name) != name:
            raise TriplesError(f"{place}: each alias needs one name, and each name an alias")
    return aliases


def _from_doc(item: Any) -> Record:
    if not hasattr(item, "vocab"):
        raise TriplesError(
            f"give Docs or records, not {item!r:.60}; run a pipeline on a text first"
        )
    return doc_to_record(item.as_doc(copy_user_data=True) if hasattr(item, "as_doc") else item)


def _read(file: Path, report: Report) -> Iterator[tuple[str, Any]]:
    suffix = file.suffix.lower()
    if suffix in (".txt", ".md") and is_raw_text(file):
        raise TriplesError(f"{file}: this is raw text; run `extract` on it first")
    if suffix in (*JSON_SUFFIXES, ".parquet") or file == STANDARD_STREAM:
        rows = (
            read_table(file, _ALIAS_COLUMNS, report)
            if suffix == ".parquet"
            else read_json_records(read_lines(file), name_of(file))
        )
        first = next(rows, None)
        if first is None or "triples" in first[1] or file == STANDARD_STREAM:
            return chain([first] if first else [], rows)
    return ((report.place, doc) for doc in read_docs(_tokenizer(), file, report))


@cache
def _tokenizer() -> Language:
    return spacy.blank("xx")


def _is_plain(record: Record) -> bool:
    """Whether it is as we write it. Any other goes through the reader that repairs and explains."""
    try:
        text, spans = record["text"], list(record.get("entities") or ())
        for triple in record["triples"]:
            spans += triple["subject"], triple["object"]
            relation = triple["relation"]
            if not (0 <= triple["score"] <= 1 and relation.strip()) or says_unrelated(relation):
                return False
        for span in spans:
            start, end, words = span["start"], span["end"], span["text"]
            if not (0 <= start == end - len(words) and text.startswith(words, start)):
                return False
            if not (
                type(end) is int and words.strip() == words != "" and type(span["label"]) is str
            ):
                return False
        return isinstance(text, str)
    except KeyError, TypeError, AttributeError:
        return False


def _check_clusters(record: Record) -> None:
    for cluster in expect(record.get("clusters") or [], list, '"clusters"'):
        for place in expect(cluster, list, "a cluster"):
            match place:
                case [int(start), int(end)] if 0 <= start < end <= len(record["text"]):
                    continue
            raise TriplesError(f"a cluster has {place!r:.40}; give a start and an end in the text")
