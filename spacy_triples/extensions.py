"""`doc._.triples` and `span._.triples`."""

from collections.abc import Iterable
from types import ModuleType

lazy from spacy.tokens import Doc, Span

lazy from .annotation import storage
lazy from .annotation.triple import Triple


def install_extensions(spacy: ModuleType) -> None:
    """This may run while `storage` is itself importing spaCy, so it must not touch that yet."""
    spacy.tokens.Doc.set_extension("triples", getter=_of_doc, setter=_set, force=True)
    spacy.tokens.Span.set_extension("triples", getter=_of_span, force=True)


def _of_doc(doc: Doc) -> tuple[Triple, ...]:
    return storage.get_triples(doc)


def _of_span(span: Span) -> tuple[Triple, ...]:
    return storage.get_span_triples(span)


def _set(doc: Doc, triples: Iterable[Triple]) -> None:
    storage.set_triples(doc, triples)
