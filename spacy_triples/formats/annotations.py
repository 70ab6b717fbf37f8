"""Reading and writing annotated Docs, whatever the format."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ..annotation.records import Record, doc_to_record, record_to_doc
from ..annotation.storage import has_triples_set
from ..errors import Report, TriplesError, located
from .casrel import casrel_to_record
from .docbin import read_docbin, write_docbin
from .files import list_files, name_of, read_lines, replacing
from .jsonl import format_record, read_json_records
from .markup import read_markup
from .spert import spert_to_record

_SUFFIXES = (".jsonl", ".ndjson", ".json", ".spacy", ".triples")
# Keys under which other tools keep relations. Carrying them along unread would lose them.
_FOREIGN_KEYS = ("relations", "spo_list", "annotations", "vertexSet")


def read_docs(nlp: Language, path: Path, report: Report) -> Iterator[Doc]:
    """The annotated Docs of a file or folder. `report` counts what was repaired or dropped."""
    for file in list_files(path, _SUFFIXES, report):
        for doc in _read_file(nlp, file, report):
            if not has_triples_set(doc):
                report.note('texts with no "triples", taken as not annotated for relations')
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


def _read_file(nlp: Language, path: Path, report: Report) -> Iterator[Doc]:
    suffix = path.suffix.lower()
    if suffix == ".spacy":
        for number, doc in enumerate(read_docbin(nlp.vocab, path), start=1):
            report.place = f"{path}, Doc {number}"
            yield doc
        return
    read = read_markup if suffix == ".triples" else read_json_records
    for report.place, item in read(read_lines(path), name_of(path)):
        with located(report.place):
            doc = record_to_doc(nlp, _to_record(item), report)
        yield doc


def _to_record(item: Record) -> Record:
    """Tell the JSON formats apart by their keys."""
    if "triples" in item:
        return item
    if "triple_list" in item:
        return casrel_to_record(item)
    if "tokens" in item and "text" not in item:
        return spert_to_record(item)
    for key in item:
        if key in _FOREIGN_KEYS or key.lower() == "triples":
            raise TriplesError(
                f'the annotations under "{key}" are in no format that can be read; '
                f'list them as "triples": [[subject, relation, object], ...]'
            )
    return item
