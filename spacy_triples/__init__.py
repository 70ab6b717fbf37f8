"""Relation extraction for spaCy. Importing this package installs `doc._.triples`."""

from wrapt import register_post_import_hook

from .extensions import install_extensions
lazy from .annotation.records import doc_to_record, record_to_doc
lazy from .annotation.timeline import events_in_order
lazy from .annotation.triple import Triple
lazy from .graph.build import Graph
lazy from .viz.page import render

__all__ = ["Graph", "Triple", "doc_to_record", "events_in_order", "record_to_doc", "render"]

# Importing spaCy takes seconds, and the commands that only read triples never need it.
register_post_import_hook(install_extensions, "spacy")
