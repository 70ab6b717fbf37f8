"""Rows of CSV, TSV, Excel and Parquet files."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

lazy from python_calamine import CalamineError, CalamineWorkbook

from .._compat import import_optional
from ..errors import Report, TriplesError
from .files import first_bytes, name_of, read_lines
lazy from ..annotation.records import Record

type Rows = Iterator[tuple[str, Record]]

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SEPARATORS = ",;\t|"
_MAX_TITLE_LINES = 20
_QUOTED_CHARACTERS = 80


class WantedColumns(NamedTuple):
    """How to tell the header from a title above it, and what to say if there is none."""

    found_in: Callable[[list[str]], bool]
    complaint: str


def read_table(path: Path, wanted: WantedColumns, report: Report) -> Rows:
    """Each row that is not empty, with its place."""
    start = first_bytes(path)
    if start.startswith(b"PAR1") or path.suffix.lower() == ".parquet":
        return _read_parquet(path)
    if start.startswith(_WORKBOOK_STARTS):
        return _read_workbook(path, wanted, report)
    return _read_csv(path, wanted)


def has_columns(path: Path, wanted: WantedColumns) -> bool:
    """Whether a table's first row stands under such a header. A pipe is not looked into."""
    try:
        first = next(read_table(path, wanted, Report()), None) if path.is_file() else None
    except TriplesError:
        return False
    return first is not None and wanted.found_in(list(first[1]))


def _read_csv(path: Path, wanted: WantedColumns) -> Rows:
    csv.field_size_limit(2**31 - 1)
    lines = read_lines(path)
    head = list(islice(lines, _MAX_TITLE_LINES))
    skipped, separator = _find_header(head, wanted, path)
    rows = csv.reader(chain(head[skipped:], lines), delimiter=separator, strict=True)
    header: list[str] = []
    while True:
        place = f"{name_of(path)}, line {skipped + rows.line_num + 1}"
        try:
            row = next(rows, None)
        except csv.Error as error:
            raise TriplesError(
                f"{place}: not valid CSV ({error}); put the text in quotes, and double any in it"
            ) from None
        if row is None:
            return
        if not header:
            header = _unique_names(row)
        elif any(cell.strip() for cell in row[len(header) :]):
            raise TriplesError(
                f"{place}: {len(row)} fields under {len(header)} column names; "
                f"put quotes around a text that holds {separator!r}"
            )
        elif record := _to_record(header, row):
            yield place, record


def _find_header(head: list[str], wanted: WantedColumns, path: Path) -> tuple[int, str]:
    separators = "\t" + _SEPARATORS if path.suffix.lower() == ".tsv" else _SEPARATORS
    for index, line in enumerate(head):
        for separator in separators:
            cells = next(csv.reader([line], delimiter=separator), [])
            if wanted.found_in([cell.strip() for cell in cells]):
                return index, separator
    raise _no_header(path, wanted, head)


def _no_header(path: Path, wanted: WantedColumns, lines: Iterable[str]) -> TriplesError:
    first = next(filter(None, map(str.strip, lines)), None)
    seen = f"It starts with {first[:_QUOTED_CHARACTERS]!r}" if first else "It is empty"
    return TriplesError(f"{name_of(path)}: {wanted.complaint}. {seen}")


def _read_workbook(path: Path, wanted: WantedColumns, report: Report) -> Rows:
    found, seen = False, []
    for name, cells in _sheets(path):
        rows = enumerate(([_cell_text(cell) for cell in row] for row in cells), start=1)
        for _, row in islice(rows, _MAX_TITLE_LINES):
            if wanted.found_in([cell.strip() for cell in row]):
                found, header = True, _unique_names(row)
                for number, row in rows:
                    if record := _to_record(header, row):
                        yield f"{path}, sheet {name}, row {number}", record
                break
            seen.append(", ".join(filter(None, row)))
        else:
            report.place = f"{path}, sheet {name}"
            report.note("skipped sheets that lack the columns", bool(cells))
    if not found:
        raise _no_header(path, wanted, seen)


def _sheets(path: Path) -> Iterator[tuple[str, list[list[Any]]]]:
    try:
        with (
            path.open("rb") as file,
            CalamineWorkbook.from_filelike(file) as book,
        ):
            for name in book.sheet_names:
                sheet = book.get_sheet_by_name(name, load_merged_cells=False)
                yield name, sheet.to_python(skip_empty_area=False)
    except CalamineError as error:
        raise TriplesError(
            f"{path}: not a readable workbook ({error}); save it again without a password, "
            f"or, if it is a zip archive, unpack it and give the folder"
        ) from None


def _cell_text(cell: Any) -> str:
    """A workbook keeps 1975 as 1975.0."""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _read_parquet(path: Path) -> Rows:
    """Values that JSON lacks, such as dates, become strings."""
    parquet = import_optional("pyarrow.parquet", extra="parquet", purpose="reading Parquet")
    try:
        batches = parquet.ParquetFile(path).iter_batches(batch_size=1024)
        rows = chain.from_iterable(batch.to_pylist() for batch in batches)
        for number, row in enumerate(rows, start=1):
            plain = json.loads(json.dumps(row, default=str), parse_constant=lambda _: None)
            yield f"{path}, row {number}", plain
    except (ValueError, OSError) as error:
        raise TriplesError(f"{path}: not a readable Parquet file ({error})") from None


def _unique_names(header: Iterable[str]) -> list[str]:
    """Column names, with the column's number added to those that are blank or repeated."""
    names: list[str] = []
    for number, name in enumerate(map(str.strip, header), start=1):
        names.append(name if name and name not in names else f"{name}#{number}")
    return names


def _to_record(header: list[str], row: list[str]) -> Record:
    """Nothing for an empty row."""
    if not any(cell.strip() for cell in row):
        return {}
    cells = zip(header, chain(row, [""] * len(header)), strict=False)
    return {name: cell for name, cell in cells if cell or not name.startswith("#")}
