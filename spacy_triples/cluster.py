"""Extraction over a Dask bag or data frame."""

from collections.abc import Iterable
from typing import Any

from ._compat import import_optional
from .annotation.records import Record
from .extraction.workers import Extractor
from .formats.parquet import result_types
from .formats.texts import with_text_key


def extract(
    collection: Any,
    model: str,
    *,
    text_field: str = "text",
    threshold: float | None = None,
    gpu_id: int = -1,
) -> Any:
    """Add "entities" and "triples" to each record of a bag or row of a data frame, lazily.

    collection: A bag of strings or of dicts, or a data frame.
    model: A package name or a folder that every worker has. Each process loads it once.
    """
    bag = import_optional("dask.bag", extra="dask", purpose="spacy_triples.cluster")
    extractor = Extractor(str(model), gpu_id, threshold)
    if isinstance(collection, bag.Bag):
        return collection.map_partitions(_extract_items, extractor, text_field)
    with_text_key(dict.fromkeys(collection.columns), text_field)
    meta = collection._meta.assign(entities=None, triples=None)
    return collection.map_partitions(_extract_rows, extractor, text_field, meta=meta)


def to_parquet(frame: Any, folder: str) -> None:
    """Save a data frame from `extract`, whose nested columns Dask cannot work out by itself."""
    types = result_types()
    import pyarrow

    flat = frame.reset_index(drop=frame.index.name is None)
    others = flat.drop(columns=list(types))._meta_nonempty
    fields = [*pyarrow.Schema.from_pandas(others, preserve_index=False), *types.items()]
    flat.to_parquet(folder, schema=pyarrow.schema(fields), write_index=False)


def _extract_items(items: Iterable[Any], extractor: Extractor, field: str) -> list[Record]:
    records = (dict(item) if isinstance(item, dict) else {field: item} for item in items)
    # Read now: an earlier `extract` on this bag would otherwise run inside this one.
    return extractor([with_text_key(record, field) for record in records])


def _extract_rows(frame: Any, extractor: Extractor, field: str) -> Any:
    import pandas

    texts = frame[[name for name in frame.columns if str(name).casefold() == field.casefold()]]
    rows = texts.astype(object).where(texts.notna(), None).to_dict("records")
    results = _extract_items(rows, extractor, field)
    return frame.assign(**{
        key: pandas.Series([result[key] for result in results], frame.index, dtype=object)
        for key in ("entities", "triples")
    })  # fmt: skip
