"""JSON Lines, and JSON files that hold a list of records."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from ..annotation.schema import expect
from ..errors import TriplesError, located
from .files import is_encodable, read_lines
lazy from ..annotation.records import Record

MAX_NESTING = 100
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")


def read_json_records(
    lines: Iterable[str], name: str, *, first_line: int = 1
) -> Iterator[tuple[str, Record]]:
    """Each record with its place. JSON Lines are read as they come; a list is read whole."""
    numbered = ((number, line) for number, line in enumerate(lines, first_line) if line.strip())
    first = next(numbered, None)
    if first is None:
        return
    numbered_lines = chain([first], numbered)
    if first[1].lstrip().startswith("[") or first[1].strip() == "{":
        yield from _read_whole(dict(numbered_lines), name)
        return
    for number, line in numbered_lines:
        place = f"{name}, line {number}"
        with located(place):
            try:
                record = expect(_parse(line), dict, "each line")
            except json.JSONDecodeError as error:
                raise TriplesError(
                    f"not valid JSON ({_reason(error)}, column {error.pos + 1}); "
                    f"each line must hold one whole object"
                ) from None
        yield place, record


def format_record(record: Record) -> bytes:
    """One line of JSONL."""
    return json.dumps(record, ensure_ascii=False).encode() + b"\n"


def _read_whole(
    lines: dict[int, str], name: str, wanted: str = "a list of objects, or one object a line"
) -> Iterator[tuple[str, Record]]:
    try:
        with located(name):
            content = _parse("\n".join(line.rstrip("\r\n") for line in lines.values()))
    except json.JSONDecodeError as error:
        raise TriplesError(
            f"{name}, line {list(lines)[error.lineno - 1]}: not valid JSON ({_reason(error)}, "
            f"column {error.colno}); it must be {wanted}"
        ) from None
    for number, record in enumerate(content if isinstance(content, list) else [content], start=1):
        place = f"{name}, record {number}"
        with located(place):
            expect(record, dict, "each record")
        yield place, record


def _reason(error: json.JSONDecodeError) -> str:
    return error.msg.removesuffix(" at")


def _parse(text: str) -> Any:
    too_deep = TriplesError(f"the JSON is nested more than {MAX_NESTING} levels deep; flatten it")
    try:
        value = json.loads(text)
    except RecursionError:
        raise too_deep from None
    except json.JSONDecodeError:
        raise
    except ValueError as error:
        raise TriplesError(f"not usable JSON ({error})") from None
    if text.count("[") + text.count("{") > MAX_NESTING and _is_too_deep(value):
        raise too_deep
    if _SURROGATE_ESCAPE.search(text) and not is_encodable(json.dumps(value, ensure_ascii=False)):
        raise TriplesError(r"a string holds half a character (a lone \ud800-\udfff); remove it")
    return value


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_NESTING):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
        ]
    return any(isinstance(item, dict | list) for item in level)


def read_json_object(path: Path) -> Record:
    """A file that holds one object, on any number of lines."""
    if not path.is_file():
        raise TriplesError(f"{path}: no such file")
    lines = dict(enumerate(read_lines(path), start=1))
    records = list(_read_whole(lines, str(path), "one object")) if lines else []
    if len(records) != 1:
        raise TriplesError(f"{path}: it must hold one JSON object")
    return records[0][1]
