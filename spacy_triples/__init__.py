"""Relation extraction for spaCy. Importing this package installs `doc._.triples`."""

from .annotation.records import doc_to_record, record_to_doc
from .annotation.storage import install_extensions
from .annotation.timeline import events_in_order
from .annotation.triple import Triple

__all__ = ["Triple", "doc_to_record", "events_in_order", "record_to_doc"]

install_extensions()
