"""Reading and writing annotated Docs, whatever the format."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import get_args

from spacy.language import Language
from spacy.tokens import Doc

from ..annotation.records import Record, doc_to_record, has_other_gold, record_to_doc
from ..annotation.storage import has_triples_set
from ..errors import Report, TriplesError, located
from . import cpie, inspec, triple_rows
from .annotators import LatestAnnotations
from .brat import partner, read_brat
from .docbin import read_docbin, write_docbin
from .files import first_bytes, list_files, name_of, read_lines, replacing
from .i2b2 import read_i2b2
from .json_formats import detect_json_format, json_formats
from .jsonl import format_record, read_json_records
from .link_lists import detect_link_list, read_link_list
from .markup import read_markup
from .names import JSON_SUFFIXES, SUFFIXES, TABLE_SUFFIXES, Format
from .open_ie import detect_open_ie, read_carb, read_oie2016
from .tables import has_columns
from .timeml import read_timeml

_READERS = {"brat": read_brat, "cpie": cpie.read_cpie, "table": triple_rows.read_triple_rows}
_READERS |= {"timeml": read_timeml, "i2b2": read_i2b2}
_READERS |= {"oie2016": read_oie2016, "carb": read_carb, "inspec": inspec.read_inspec}
_XML_ROOTS = {b"<TimeML": "timeml", b"<ClinicalNarrativeTemporalAnnotation": "i2b2"}
_ZLIB_START = b"\x78\x9c"
_JSON_START = re.compile(rb'(?:\xef\xbb\xbf)?\s*(?:\[\s*)?\{\s*"')


def read_docs(
    nlp: Language,
    path: Path,
    report: Report,
    format: Format | None = None,
    texts: Path | None = None,
) -> Iterator[Doc]:
    """The annotated Docs of a file or folder. `report` counts what was repaired or dropped.

    format: None to find each file's format from its content.
    texts: The folder of the TimeML files that a list of links names; else the list's own.
    """
    if format is not None and format not in get_args(Format):
        raise TriplesError(f"there is no format {format!r}; use {', '.join(get_args(Format))}")
    for doc in _Reader(nlp, report, format, texts).read(path):
        if not (has_triples_set(doc) or has_other_gold(doc)):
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


def is_raw_text(path: Path) -> bool:
    """Whether a text file is in no format of annotations."""
    return _detect(path) in ("table", "xml") and not has_columns(path, triple_rows.WANTED)


def _detect(path: Path) -> str:
    """A file's format, "json" if its objects have to tell, or "xml" for other XML than ours."""
    suffix, start = path.suffix.lower(), first_bytes(path)
    if suffix == ".ann" or (suffix == ".txt" and partner(path, ".ann")):
        return "brat"
    if suffix == ".triples":
        return "markup"
    if suffix == ".spacy" or start.startswith(_ZLIB_START):
        return "docbin"
    if path.name.lower().endswith(inspec.SUFFIXES):
        return "inspec"
    if suffix in JSON_SUFFIXES or _JSON_START.match(start):
        return "json"
    if start.lstrip(BOM_UTF8 + b" \t\r\n").startswith(b"<") or suffix in (".tml", ".xml"):
        named = (name for root, name in _XML_ROOTS.items() if root in start)
        return next(named, "timeml" if suffix == ".tml" else "xml")
    if name := detect_link_list(start) or detect_open_ie(start):
        return name
    if not (start or suffix in TABLE_SUFFIXES):
        return "json"
    return "cpie" if has_columns(path, cpie.WANTED) else "table"


class _Reader:
    def __init__(
        self, nlp: Language, report: Report, format: Format | None, texts: Path | None
    ) -> None:
        self._nlp, self._report, self._format, self._texts = nlp, report, format, texts
        self._json = json_formats()
        self._latest = LatestAnnotations(report)

    def read(self, path: Path) -> Iterator[Doc]:
        suffixes = (".ann",) if self._format == "brat" else SUFFIXES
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
        if format == "xml" and in_folder:
            self._report.place = str(file)
            self._report.note("skipped files of other types")
            return iter(())
        # The reader says what is wrong with it.
        format = "timeml" if format == "xml" else format
        self._found(format)
        if format in ("matres", "tbdense"):
            return read_link_list(file, format, self._texts or file.parent, self._report)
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
