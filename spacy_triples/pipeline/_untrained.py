"""What the components that need no training have in common."""

from collections.abc import Iterable, Iterator
from typing import Any

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example

from ..errors import TriplesError

PARSER = "en_core_web_sm"
INSTALL_PARSER = f"install one with `python -m spacy download {PARSER}`"
_MAKERS = {"TAG": "tagger", "POS": "tagger", "DEP": "parser", "ENT_IOB": "entity recognizer"}


def require(doc: Doc, name: str, *attributes: str) -> None:
    """Refuse a Doc that lacks what an earlier component should have set."""
    for attribute in attributes:
        if len(doc) and not doc.has_annotation(attribute):
            raise TriplesError(
                f"{name!r} needs a pipeline with a {_MAKERS[attribute]} before it; {INSTALL_PARSER}"
            )


class JudgedPipe(Pipe):
    """Is scored by an `assess` of its own, on whole texts."""

    def pose(self, nlp: Language, docs: Iterable[Doc]) -> Iterator[Example]:
        """An Example for each Doc."""
        return (Example(nlp.tokenizer(doc.text), doc) for doc in docs)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """For `spacy evaluate`."""
        own: Any = self
        return {f"{own.name}_f": own.assess(examples).value}
