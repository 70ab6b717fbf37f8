"""Telling the JSON formats apart by their keys."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ..annotation.records import ANNOTATION_KEYS, Record
from ..errors import Report, TriplesError
from .casrel import casrel_to_record, is_casrel
from .doccano import doccano_to_record, is_doccano
from .docred import docred_to_record, is_docred
from .duie import duie_to_record, is_duie
from .dygie import dygie_to_record, is_dygie
from .label_studio import LabelStudioTasks, is_label_studio
from .prodigy import is_prodigy, prodigy_to_record
from .spert import is_spert, spert_to_record

_RECORD_KEYS = ("text", *ANNOTATION_KEYS)
_INNER_KEYS = ("subject", "relation", "object", "score", "start", "end", "label", "text")
# Keys under which other tools keep relations. Carrying them along unread would lose them.
_FOREIGN_KEYS = ("relations", "relation", "annotations", "triple", "triplets", "triple_list", "spo")


class JsonFormat(NamedTuple):
    """How to read one format.

    matches: Whether an object is in this format.
    to_record: Our record for an object, or None if it is dropped.
    per_annotator: Whether each annotator of a text has an object of their own.
    """

    matches: Callable[[Record], bool]
    to_record: Callable[[Record, Report], Record | None]
    per_annotator: bool = False


def _has_triples(item: Record) -> bool:
    return any(key.casefold() == "triples" for key in item)


def _own_to_record(item: Record, report: Report) -> Record:
    """Our own record, with its keys in any letter case."""
    if not _has_triples(item) and (key := next((k for k in item if _is_foreign(k)), None)):
        raise TriplesError(
            f'the annotations under "{key}" are in no format that can be read; '
            f'list them as "triples": [[subject, relation, object], ...]'
        )
    record = _folded(item, _RECORD_KEYS)
    return record | {
        key: _folded_within(record[key]) for key in ("entities", "triples") if key in record
    }


def _is_foreign(key: str) -> bool:
    return key.casefold() in _FOREIGN_KEYS


def _folded(item: Record, keys: tuple[str, ...]) -> Record:
    return {
        key.casefold() if key.casefold() in keys and key.casefold() not in item else key: value
        for key, value in item.items()
    }


def _folded_within(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _folded_within(inner) for key, inner in _folded(value, _INNER_KEYS).items()}
    return list(map(_folded_within, value)) if isinstance(value, list) else value


def json_formats() -> dict[str, JsonFormat]:
    """The formats by name, for one reading. The first that matches is taken."""
    return {
        "jsonl": JsonFormat(_has_triples, _own_to_record),
        "casrel": JsonFormat(is_casrel, casrel_to_record),
        "duie": JsonFormat(is_duie, duie_to_record),
        "docred": JsonFormat(is_docred, docred_to_record),
        "dygie": JsonFormat(is_dygie, dygie_to_record),
        "spert": JsonFormat(is_spert, spert_to_record),
        "label_studio": JsonFormat(is_label_studio, LabelStudioTasks(), per_annotator=True),
        "prodigy": JsonFormat(is_prodigy, prodigy_to_record, per_annotator=True),
        "doccano": JsonFormat(is_doccano, doccano_to_record, per_annotator=True),
    }


def detect_json_format(item: Record, formats: dict[str, JsonFormat]) -> str | None:
    """The format of an object. A bare text counts as our own; None if it has not even that."""
    for name, json_format in formats.items():
        if json_format.matches(item):
            return name
    return "jsonl" if any(key.casefold() == "text" for key in item) else None
