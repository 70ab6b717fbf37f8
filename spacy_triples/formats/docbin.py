"""spaCy's DocBin, with the user data in which triples live."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..errors import TriplesError


def read_docbin(vocab: Vocab, path: Path) -> Iterator[Doc]:
    """The Docs of a `.spacy` file."""
    try:
        docs = DocBin(store_user_data=True).from_disk(path)
    except ValueError, KeyError, TypeError:
        raise TriplesError(f"{path}: not a DocBin, or a damaged one; write it again") from None
    return docs.get_docs(vocab)


def write_docbin(docs: Iterable[Doc], path: Path) -> None:
    """Write Docs with their triples."""
    DocBin(docs=docs, store_user_data=True).to_disk(path)
