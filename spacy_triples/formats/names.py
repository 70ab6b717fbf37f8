"""The names and suffixes of the formats."""

from typing import Literal

# No `type` statement: typer and spaCy's config validation read the choices from it.
Format = Literal[
    "jsonl", "table", "docbin", "label_studio", "doccano", "prodigy", "brat",
    "spert", "casrel", "dygie", "duie", "docred", "markup", "cpie",
    "timeml", "i2b2", "matres", "tbdense", "oie2016", "carb", "inspec",
]  # fmt: skip

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet")
SUFFIXES = (*JSON_SUFFIXES, *TABLE_SUFFIXES, ".spacy", ".triples", ".ann", ".tml", ".xml")
