"""The corpora of auxiliary tasks: pairs of sentences with a score or a label, and BIO columns."""

import csv
import math
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from spacy.training.iob_utils import iob_to_biluo, tags_to_entities

from ..annotation.records import Record
from ..annotation.schema import Mention
from ..errors import Report, TriplesError
from .files import read_lines
from .jsonl import read_json_records
from .names import JSON_SUFFIXES, TABLE_SUFFIXES
from .tables import WantedColumns, has_columns, read_table

_FIRST, _SECOND = ("sentence1", "sentence_a", "premise"), ("sentence2", "sentence_b", "hypothesis")
_TARGETS = {
    "similarity": ("score", "relatedness_score", "labels", "label"),
    "entailment": ("gold_label", "entailment_judgment", "label"),
}
_WANTED = WantedColumns(lambda names: any(name.casefold() in _FIRST for name in names), "")


class SentencePair(NamedTuple):
    """target: A score, or a label."""

    first: str
    second: str
    target: Any


def read_pairs(path: Path, task: str, report: Report) -> Iterator[SentencePair]:
    """task: "similarity" or "entailment"."""
    columns = (_FIRST, _SECOND, _TARGETS[task])
    for report.place, row in _rows(path, [names[0] for names in columns]):
        cells = {key.strip().casefold(): value for key, value in row.items()}
        first, second, target = (
            next((cells[name] for name in names if name in cells), None) for names in columns
        )
        if first is None or second is None or target is None:
            wanted = ", ".join(names[0] for names in columns)
            raise TriplesError(f"{report.place}: {task} needs the columns or keys {wanted}")
        target = str(target.get("label") if isinstance(target, dict) else target).strip().lower()
        if target in ("", "-") or not (str(first).strip() and str(second).strip()):
            report.note(f"dropped {task} pairs that lack a sentence or a label")
        else:
            value = _score(target, report.place) if task == "similarity" else target
            yield SentencePair(str(first).strip(), str(second).strip(), value)


def read_tagged(path: Path) -> Iterator[tuple[str, list[Mention]]]:
    """Each sentence with its entities. A line has a word or a character, and last its tag."""
    lines = (
        (number, line.rstrip("\r\n"))
        for number, line in enumerate(read_lines(path), start=1)
        if not line.startswith(("## ", "-DOCSTART-"))
    )
    for has_tokens, rows in groupby(lines, key=lambda row: bool(row[1].strip())):
        if not has_tokens:
            continue
        words, tags = zip(*(_tagged(line, f"{path}, line {at}") for at, line in rows), strict=True)
        gap = "" if " " in words else " "
        starts = [0]
        for word in words:
            starts.append(starts[-1] + len(word + gap))
        yield (
            gap.join(words),
            [
                Mention(starts[first], starts[last] + len(words[last]), label)
                for label, first, last in tags_to_entities(iob_to_biluo(tags))
            ],
        )


def _tagged(line: str, place: str) -> tuple[str, str]:
    cells = line.rstrip().split("\t" if "\t" in line else None)
    if len(cells) < 2 or not (cells[-1] == "O" or cells[-1][:2] in ("B-", "I-")):
        raise TriplesError(f"{place}: a line must have a token and then O, B-TYPE or I-TYPE")
    return cells[0], cells[-1]


def _score(text: str, place: str) -> float:
    try:
        if math.isfinite(score := float(text)):
            return score
    except ValueError:
        pass
    raise TriplesError(f"{place}: a similarity must be a number, such as 3.5, not {text[:40]!r}")


def _rows(path: Path, plain_header: list[str]) -> Iterator[tuple[str, Record]]:
    if path.suffix.lower() in JSON_SUFFIXES:
        yield from read_json_records(read_lines(path), str(path))
        return
    if (
        path.suffix.lower() != ".tsv"
        and path.suffix.lower() in TABLE_SUFFIXES
        and has_columns(path, _WANTED)
    ):
        yield from read_table(path, _WANTED, Report())
        return
    # Tab-separated corpora leave their quotes unbalanced, and CSV's rules would merge their rows.
    style: Any = {"delimiter": "\t", "quoting": csv.QUOTE_NONE}
    rows = csv.reader(read_lines(path), **({} if path.suffix.lower() == ".csv" else style))
    header: list[str] = []
    try:
        for row in (row for row in rows if "".join(row).strip()):
            is_header = not header and any(cell.strip().casefold() in _FIRST for cell in row)
            header = header or (row if is_header else plain_header)
            if not is_header:
                yield f"{path}, line {rows.line_num}", dict(zip(header, row, strict=False))
    except csv.Error as error:
        raise TriplesError(f"{path}, line {rows.line_num}: not valid CSV ({error})") from None
