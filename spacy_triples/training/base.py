"""Going on from a trained pipeline."""

from collections.abc import Callable
from functools import partial
from typing import Any

import spacy
from spacy.language import Language
from spacy.util import registry

from ..annotation.passages import Reading
from ..encoder.model import find_encoders, get_shim


@registry.callbacks("spacy_triples.start_from.v1")
def make_base_loader(base: str) -> Callable[[Language], None]:
    """A `before_init` callback that copies a pipeline's tokenizer and trained components.

    base: A package name or a folder. Its components must have the same names and architectures.
    """
    return partial(_start_from, base)


def _start_from(base: str, nlp: Language) -> None:
    source = spacy.load(base)
    parts: list[tuple[Any, Any]] = [(nlp.tokenizer, source.tokenizer)]
    parts += [
        (pipe, source.get_pipe(name)) for name, pipe in nlp.pipeline if hasattr(pipe, "model")
    ]
    for own, theirs in parts:
        own.from_bytes(theirs.to_bytes(exclude=["vocab"]), exclude=["vocab"])
    for encoder in find_encoders(nlp):
        encoder.attrs["reading"] = list(Reading())
        # Or every checkpoint would rebuild the int8 form.
        get_shim(encoder).optimize(None)
