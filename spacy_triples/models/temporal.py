"""The thinc architectures of the temporal methods."""

from collections.abc import Iterable
from typing import Literal

from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model
from thinc.types import Floats2d

from ..errors import check_at_least
from ..layers.temporal import AuxiliaryHeads, SentenceClassifier, TemporalLinker
from .head import HeadInput, build_head


@registry.architectures("spacy_triples.SentenceClassifier.v1")
def build_sentence_classifier(
    tok2vec: Model[list[Doc], list[Floats2d]], pooling: Literal["mean", "first"] = "mean"
) -> Model[HeadInput, Iterable]:
    """For `tlink_c`. pooling: Read the mean of a sentence's tokens, or its first."""
    return build_head("sentence_classifier", SentenceClassifier, tok2vec, first=pooling == "first")


@registry.architectures("spacy_triples.TemporalLinker.v1")
def build_temporal_linker(
    tok2vec: Model[list[Doc], list[Floats2d]], hidden: int = 256
) -> Model[HeadInput, Iterable]:
    """For `tlink_pairs`. hidden: The width of a pair's vector."""
    check_at_least(1, hidden=hidden)
    return build_head("temporal_linker", TemporalLinker, tok2vec, hidden=hidden)


@registry.architectures("spacy_triples.AuxiliaryHeads.v1")
def build_auxiliary_heads(tok2vec: Model[list[Doc], list[Floats2d]]) -> Model[HeadInput, Iterable]:
    """For `auxiliary_tasks`."""
    return build_head("auxiliary_heads", AuxiliaryHeads, tok2vec)
