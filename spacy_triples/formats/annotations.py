"""Reading and writing annotated Docs, whatever the format."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, get_args

from spacy.language import Language
from spacy.tokens import Doc

from ..annotation.records import Record, doc_to_record, record_to_doc
from ..annotation.storage import has_triples_set
from ..errors import Report, TriplesError, located
from . import cpie
from .annotators import LatestAnnotations
from .brat import partner, read_brat
from .docbin import read_docbin, write_docbin
from .files import first_bytes, list_files, name_of, read_lines, replacing
from .json_formats import detect_json_format, json_formats
from .jsonl import JSON_SUFFIXES, format_record, read_json_records
from .markup import read_markup
from .tables import TABLE_SUFFIXES, has_columns
from .triple_rows import read_triple_rows

# No `type` statement: typer and spaCy's config validation read the choices from it.
Format = Literal[
    "jsonl", "table", "docbin", "label_studio", "doccano", "prodigy", "brat",
    "spert", "casrel", "dygie", "duie", "docred", "markup", "cpie",
]  # fmt: skip

_SUFFIXES = (*JSON_SUFFIXES, *TABLE_SUFFIXES, ".spacy", ".triples", ".ann")
_READERS = {"brat": read_brat, "cpie": cpie.read_cpie, "table": read_triple_rows}
_ZLIB_START = b"\x78\x9c"
_JSON_START = re.compile(rb'(?:\xef\xbb\xbf)?\s*(?:\[\s*)?\{\s*"')


def read_docs(
    nlp: Language, path: Path, report: Report, format: Format | None = None
) -> Iterator[Doc]:
    """The annotated Docs of a file or folder. `report` counts what was repaired or dropped.

    format: None to find each file's format from its content.
    """
    if format is not None and format not in get_args(Format):
        raise TriplesError(f"there is no format {format!r}; use {', '.join(get_args(Format))}")
    for doc in _Reader(nlp, report, format).read(path):
        if not has_triples_set(doc):
            report.note("texts that are not annotated for relations, so teach and score none")
        yield doc


def write_docs(docs: Iterable[Doc], path: Path) -> None:
    """Write `.jsonl` or `.spacy`. An earlier file stays as it is unless all goes well."""
    suffix = path.suffix.lower()
    if suffix not in (".jsonl", ".spacy"):
        raise TriplesError(f"{path}: the output's name must end in .jsonl or .spacy")
    with replacing(path) as partial:
        if suffix == ".spacy":
            write_docbin(docs, partial)
        else:
            with partial.open("wb") as output:
                output.writelines(format_record(doc_to_record(doc)) for doc in docs)


def _detect(path: Path) -> str:
    """A file's format, or "json" if its objects have to tell."""
    suffix, start = path.suffix.lower(), first_bytes(path)
    if suffix == ".ann" or (suffix == ".txt" and partner(path, ".ann")):
        return "brat"
    if suffix == ".triples":
        return "markup"
    if suffix == ".spacy" or start.startswith(_ZLIB_START):
        return "docbin"
    if suffix in JSON_SUFFIXES or _JSON_START.match(start):
        return "json"
    if not (start or suffix in TABLE_SUFFIXES):
        return "json"
    return "cpie" if has_columns(path, cpie.WANTED) else "table"


class _Reader:
    def __init__(self, nlp: Language, report: Report, format: Format | None) -> None:
        self._nlp, self._report, self._format = nlp, report, format
        self._json = json_formats()
        self._latest = LatestAnnotations(report)

    def read(self, path: Path) -> Iterator[Doc]:
        suffixes = (".ann",) if self._format == "brat" else _SUFFIXES
        for file in list_files(path, suffixes, self._report, is_companion=_is_brat_text):
            format = self._format or _detect(file)
            if format == "docbin":
                self._found(format)
                yield from read_docbin(self._nlp.vocab, file, self._report)
            else:
                yield from self._to_docs(self._records(file, format, in_folder=file != path))
        yield from self._to_docs(self._latest)

    def _to_docs(self, records: Iterable[tuple[str, Record]]) -> Iterator[Doc]:
        for self._report.place, record in records:
            with located(self._report.place):
                doc = record_to_doc(self._nlp, record, self._report)
            yield doc

    def _records(self, file: Path, format: str, *, in_folder: bool) -> Iterator[tuple[str, Record]]:
        if format == "json" or format in self._json:
            return self._json_records(file, in_folder=in_folder)
        self._found(format)
        if format == "markup":
            return read_markup(read_lines(file), name_of(file))
        return _READERS[format](file, self._report)

    def _json_records(self, file: Path, *, in_folder: bool) -> Iterator[tuple[str, Record]]:
        report, format = self._report, None
        for report.place, item in read_json_records(read_lines(file), name_of(file)):
            with located(report.place):
                found = self._format or detect_json_format(item, self._json)
                if found is None and format is None and in_folder:
                    report.place = str(file)
                    report.note("skipped JSON files that hold no texts")
                    return
                format = found
                if format is None:
                    raise TriplesError(
                        f"the keys {list(item)[:10]} fit no format that can be read; "
                        f'ours has "text" and "triples": [[subject, relation, object], ...]'
                    )
                record = self._json[format].to_record(item, report)
            self._found(format)
            if record is not None and self._json[format].per_annotator:
                self._latest.add(record)
            elif record is not None:
                yield report.place, record

    def _found(self, format: str) -> None:
        if format not in self._report.formats:
            self._report.formats.append(format)


def _is_brat_text(file: Path) -> bool:
    return file.suffix.lower() == ".txt" and partner(file, ".ann") is not None
