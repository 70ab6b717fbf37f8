"""Inspec: a JSON file from the ids of abstracts to their keyphrases, and an archive of texts."""

import zipfile
from collections.abc import Iterator
from pathlib import Path

from ..annotation.records import KEYWORDS, Record
from ..annotation.schema import expect
from ..errors import Report, TriplesError, located
from .jsonl import read_json_object

SUFFIXES = (".uncontr.json", ".contr.json")
_ARCHIVE = "Inspec.zip"
_MAX_ABSTRACT_BYTES = 1_000_000


def read_inspec(path: Path, report: Report) -> Iterator[tuple[str, Record]]:
    """A record per abstract. A fifth of the phrases are not in their text, so all stay strings."""
    folders = list(path.resolve().parents)[:2]
    file = next((folder / _ARCHIVE for folder in folders if (folder / _ARCHIVE).is_file()), None)
    if file is None or not zipfile.is_zipfile(file):
        raise TriplesError(f"{path}: put {_ARCHIVE}, with the texts, beside it or one folder up")
    with zipfile.ZipFile(file) as archive:
        members = {Path(member.filename).name: member for member in archive.infolist()}
        for id_, phrases in read_json_object(path).items():
            report.place, member = f"{path}, abstract {id_}", members.get(f"{id_}.txt")
            if member is None or member.file_size > _MAX_ABSTRACT_BYTES:
                report.note("dropped abstracts whose text is missing, or over a megabyte")
                continue
            with located(report.place):
                listed = [expect(own, list, "a phrase") for own in expect(phrases, list, "it")]
                keywords = [expect(own[0], str, "a variant") for own in listed if own]
            title, _, body = archive.read(member).decode(errors="replace").partition("\n")
            text = f"{title.strip()}\n\n{' '.join(body.split())}"
            yield report.place, {"id": id_, "text": text, KEYWORDS: keywords}
