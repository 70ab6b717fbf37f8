"""Files to Docs and back. docs/formats.md describes each format."""

import os
from functools import partial
from pathlib import Path

lazy import spacy
lazy from spacy.language import Language
lazy from spacy.tokens import Doc
lazy from spacy.util import logger

from ..errors import Report
from .names import Format
lazy from .annotations import read_docs


def read(
    path: str | os.PathLike[str],
    *,
    format: Format | None = None,
    nlp: Language | None = None,
    report: Report | None = None,
    texts: str | os.PathLike[str] | None = None,
) -> list[Doc]:
    """The annotated Docs of a file or folder.

    format: None to find it from the content.
    nlp: Supplies the tokenizer, English by default; no component runs.
    report: Counts what was repaired or dropped. Without one, the counts are logged as warnings.
    texts: For MATRES and TimeBank-Dense, the folder of the TimeML files; else the list's own.
    """
    notes = Report() if report is None else report
    folder = None if texts is None else Path(texts)
    docs = list(read_docs(nlp or spacy.blank("en"), Path(path), notes, format, folder))
    for line in notes.lines() if report is None else ():
        logger.warning(line)
    return docs


read_jsonl = partial(read, format="jsonl")
read_table = partial(read, format="table")
read_docbin = partial(read, format="docbin")
read_label_studio = partial(read, format="label_studio")
read_doccano = partial(read, format="doccano")
read_prodigy = partial(read, format="prodigy")
read_brat = partial(read, format="brat")
read_spert = partial(read, format="spert")
read_casrel = partial(read, format="casrel")
read_dygie = partial(read, format="dygie")
read_duie = partial(read, format="duie")
read_docred = partial(read, format="docred")
read_timeml = partial(read, format="timeml")
read_i2b2 = partial(read, format="i2b2")
read_matres = partial(read, format="matres")
read_tbdense = partial(read, format="tbdense")
read_oie2016 = partial(read, format="oie2016")
read_carb = partial(read, format="carb")
read_inspec = partial(read, format="inspec")
