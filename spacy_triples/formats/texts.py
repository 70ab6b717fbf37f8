"""Texts to extract from, as records with a "text"."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from ..annotation.records import Record
from ..annotation.schema import expect
from ..errors import Report, TriplesError, located
from .files import STANDARD_STREAM, list_files, name_of, read_lines
from .jsonl import read_json_records
from .names import JSON_SUFFIXES, TABLE_SUFFIXES
from .tables import WantedColumns, read_table

_SUFFIXES = (".txt", ".md", *JSON_SUFFIXES, *TABLE_SUFFIXES)


def list_text_files(inputs: Iterable[Path], report: Report) -> list[Path]:
    """The files that some paths stand for, all known to exist and to be of a type we read."""
    files = [file for path in inputs for file in list_files(path, _SUFFIXES, report)]
    for file in files:
        if file.suffix and file.suffix.lower() not in _SUFFIXES:
            raise TriplesError(f"{file}: cannot read this type; use {', '.join(_SUFFIXES)}")
    return files


def read_texts(
    path: Path, report: Report, *, field: str = "text", by_line: bool = False
) -> Iterator[Record]:
    """The documents of one file, with their other keys or columns.

    field: The key or column that holds the text, in any letter case.
    by_line: Take each line of a plain text file as a document, not the whole file.
    """
    suffix = path.suffix.lower()
    if suffix in TABLE_SUFFIXES:
        wanted = WantedColumns(
            lambda names: field.casefold() in map(str.casefold, names),
            f'no column is named "{field}"; add a header, or name the column with --text-field',
        )
        placed = read_table(path, wanted, report)
    else:
        lines = read_lines(path)
        head = _up_to_first_content(lines)
        is_json = suffix in JSON_SUFFIXES or (
            not suffix and "".join(head).lstrip().startswith('{"')
        )
        if not is_json:
            yield from _read_plain(chain(head, lines), path, by_line)
            return
        placed = read_json_records(chain(head, lines), name_of(path))
    for place, record in placed:
        with located(place):
            named = with_text_key(record, field)
        yield named


def _up_to_first_content(lines: Iterator[str]) -> list[str]:
    head = []
    for line in lines:
        head.append(line)
        if line.strip():
            break
    return head


def _read_plain(lines: Iterable[str], path: Path, by_line: bool) -> Iterator[Record]:
    name = "" if path == STANDARD_STREAM else str(path)
    if not by_line:
        yield ({"id": name} if name else {}) | {"text": "".join(lines)}
        return
    for number, line in enumerate(lines, start=1):
        if line.strip():
            yield {"id": f"{name}:{number}".removeprefix(":"), "text": line.rstrip("\r\n")}


def with_text_key(record: Record, field: str) -> Record:
    """The record with its text under "text", from a key in any letter case."""
    keys = (
        [field] if field in record else [k for k in record if str(k).casefold() == field.casefold()]
    )
    if not keys:
        raise TriplesError(
            f'there is no "{field}" among {list(record)[:10]}; name the text with --text-field'
        )
    text = "" if record[keys[0]] is None else expect(record[keys[0]], str, f'"{keys[0]}"')
    if keys[0] != "text" and "text" in record:
        record["text#input"] = record.pop("text")
    return dict(("text", text) if key == keys[0] else (key, value) for key, value in record.items())
