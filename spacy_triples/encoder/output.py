"""The encoder's output on a Doc: insisting on it, and clearing it away."""

from collections.abc import Iterable

from spacy.tokens import Doc
from spacy_transformers.layers import TransformerListener
from thinc.api import Model

from ..annotation.storage import user_data
from ..errors import TriplesError

_KEY = ("._.", "trf_data", None, None)


def listeners(model: Model) -> list[TransformerListener]:
    """The layers through which a model listens to a `transformer`."""
    return [node for node in model.walk() if isinstance(node, TransformerListener)]


def require_encoder_output(model: Model, docs: Iterable[Doc], name: str) -> None:
    """Refuse to predict where a listener would silently get zeros."""
    if any(user_data(doc).get(_KEY) is None for doc in docs) and listeners(model):
        raise TriplesError(
            f"{name!r} got no output from a transformer; put an enabled `transformer` before it, "
            f"and list that in annotating_components whenever {name!r} is listed there"
        )


def clear_encoder_output(doc: Doc) -> Doc:
    """Drop `doc._.trf_data`, which is large and keeps its whole batch in memory."""
    user_data(doc).pop(_KEY, None)
    return doc
