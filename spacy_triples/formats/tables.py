"""Rows of CSV, TSV and Parquet files."""

import csv
import json
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from .._compat import import_optional
from ..annotation.records import Record
from ..errors import TriplesError
from .files import read_lines

_SEPARATORS = ",;\t|"
_MAX_TITLE_LINES = 20


def read_csv(path: Path, column: str) -> Iterator[tuple[str, Record]]:
    """Each row with its place. The header is the first line that names `column`."""
    csv.field_size_limit(2**31 - 1)
    lines = read_lines(path)
    head = list(islice(lines, _MAX_TITLE_LINES))
    skipped, separator = _find_header(head, column, path)
    rows = csv.reader(chain(head[skipped:], lines), delimiter=separator, strict=True)
    header = _unique_names(next(rows))
    while True:
        place = f"{path}, line {skipped + rows.line_num + 1}"
        try:
            row = next(rows, None)
        except csv.Error as error:
            raise TriplesError(
                f"{place}: not valid CSV ({error}); put the text in quotes, and double any in it"
            ) from None
        if row is None:
            return
        if any(cell.strip() for cell in row[len(header) :]):
            raise TriplesError(
                f"{place}: {len(row)} fields under {len(header)} column names; "
                f"put quotes around a text that holds {separator!r}"
            )
        if any(cell.strip() for cell in row):
            cells = zip(header, chain(row, [""] * len(header)), strict=False)
            yield place, {name: cell for name, cell in cells if cell or not name.startswith("#")}


def read_parquet(path: Path) -> Iterator[tuple[str, Record]]:
    """Each row with its place. Values that JSON lacks, such as dates, become strings."""
    parquet = import_optional("pyarrow.parquet", extra="parquet", purpose="reading Parquet")
    try:
        batches = parquet.ParquetFile(path).iter_batches(batch_size=1024)
        rows = chain.from_iterable(batch.to_pylist() for batch in batches)
        for number, row in enumerate(rows, start=1):
            plain = json.loads(json.dumps(row, default=str), parse_constant=lambda _: None)
            yield f"{path}, row {number}", plain
    except (ValueError, OSError) as error:
        raise TriplesError(f"{path}: not a readable Parquet file ({error})") from None


def _find_header(head: list[str], column: str, path: Path) -> tuple[int, str]:
    separators = "\t" + _SEPARATORS if path.suffix.lower() == ".tsv" else _SEPARATORS
    for index, line in enumerate(head):
        for separator in separators:
            cells = next(csv.reader([line], delimiter=separator), [])
            if column.casefold() in (cell.strip().casefold() for cell in cells):
                return index, separator
    raise TriplesError(
        f'{path}: no column is named "{column}"; add a header, or name the column with --text-field'
    )


def _unique_names(header: list[str]) -> list[str]:
    """Column names, with the column's number added to those that are blank or repeated."""
    names: list[str] = []
    for number, name in enumerate(map(str.strip, header), start=1):
        names.append(name if name and name not in names else f"{name}#{number}")
    return names
