"""spaCy's DocBin, with the user data in which triples live."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..annotation.schema import only_related
from ..annotation.storage import (
    add_entities,
    get_entities,
    get_triples,
    has_triples_set,
    set_triples,
    user_data,
)
from ..annotation.triple import Triple
from ..errors import Report, TriplesError

# Where spaCy's tutorial on relation extraction keeps its annotations.
_TUTORIAL_KEY = ("._.", "rel", None, None)


def read_docbin(vocab: Vocab, path: Path, report: Report) -> Iterator[Doc]:
    """The Docs of a `.spacy` file."""
    try:
        docs = DocBin(store_user_data=True).from_disk(path)
    except ValueError, KeyError, TypeError:
        raise TriplesError(f"{path}: not a DocBin, or a damaged one; write it again") from None
    for number, doc in enumerate(docs.get_docs(vocab), start=1):
        report.place = f"{path}, Doc {number}"
        if not has_triples_set(doc) and isinstance(user_data(doc).get(_TUTORIAL_KEY), dict):
            set_triples(doc, _tutorial_triples(doc, report))
        triples = get_triples(doc)
        if len(related := only_related(triples, report)) < len(triples):
            add_entities(doc, get_entities(doc))
            set_triples(doc, related)
        yield doc


def _tutorial_triples(doc: Doc, report: Report) -> list[Triple]:
    """`doc._.rel` maps the first tokens of two of `doc.ents` to a score for each label."""
    by_start = {entity.start: entity for entity in doc.ents}
    try:
        return [
            Triple(by_start[first], label, by_start[second])
            for (first, second), scores in user_data(doc)[_TUTORIAL_KEY].items()
            for label, score in scores.items()
            if score >= 0.5
        ]
    except ValueError, KeyError, TypeError, AttributeError:
        raise TriplesError(
            f"{report.place}: doc._.rel must map the starts of two entities to their labels' scores"
        ) from None


def write_docbin(docs: Iterable[Doc], path: Path) -> None:
    """Write Docs with their triples."""
    DocBin(docs=docs, store_user_data=True).to_disk(path)
