"""The thinc architectures of the two-stage methods and the open tagger."""

from collections.abc import Iterable, Sequence

from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model
from thinc.types import Floats2d

from ..encoder.output import listeners
from ..errors import TriplesError, check_at_least
from ..layers.pair_classifier import PairClassifier
from ..layers.taggers import OpenTagger, PairTagger, SpanTagger
from ..layers.text_cnn import TextCnn
from .head import HeadInput, build_head


@registry.architectures("spacy_triples.TextCNN.v1")
def build_text_cnn(
    tok2vec: Model[list[Doc], list[Floats2d]],
    kernels: Sequence[int] = (2, 3, 4, 5),
    filters: int = 128,
) -> Model[HeadInput, Iterable]:
    """For `relation_textcat`.

    kernels: The sizes of the convolutions, in tokens. With none, it reads the mean vector.
    filters: For each size.
    """
    check_at_least(1, filters=filters, kernels=min(kernels, default=1))
    return build_head("text_cnn", TextCnn, tok2vec, kernels=list(kernels), filters=filters)


@registry.architectures("spacy_triples.PairTagger.v1")
def build_pair_tagger(
    tok2vec: Model[list[Doc], list[Floats2d]],
    hidden: int = 128,
    layers: int = 2,
    crf: bool = True,
    own_weights: bool = True,
) -> Model[HeadInput, Iterable]:
    """For `bio_pair_tagger`.

    hidden, layers: Of the BiLSTM, per direction. With 0 layers there is none.
    crf: Whether to learn how tags follow each other.
    own_weights: Give each relation output weights of its own, beside the shared ones.
    """
    check_at_least(1, hidden=hidden)
    options = {"hidden": hidden, "layers": layers, "crf": crf, "own_weights": own_weights}
    return build_head("pair_tagger", PairTagger, tok2vec, **options)


@registry.architectures("spacy_triples.SpanTagger.v1")
def build_span_tagger(
    tok2vec: Model[list[Doc], list[Floats2d]], hidden: int = 128, layers: int = 1, crf: bool = True
) -> Model[HeadInput, Iterable]:
    """For `bilstm_crf_spans`. Its options are as in `build_pair_tagger`."""
    check_at_least(1, hidden=hidden)
    return build_head("span_tagger", SpanTagger, tok2vec, hidden=hidden, layers=layers, crf=crf)


@registry.architectures("spacy_triples.PairClassifier.v1")
def build_pair_classifier(
    tok2vec: Model[list[Doc], list[Floats2d]], hidden: int = 128
) -> Model[HeadInput, Iterable]:
    """For `masked_pair_classifier`. hidden: Of the BiLSTM, per direction."""
    check_at_least(1, hidden=hidden)
    if listeners(tok2vec):
        raise TriplesError(
            "the pair classifier encodes masked texts of its own, so it cannot listen to a "
            "transformer; make its tok2vec spacy_triples.OwnEncoder.v1, as in configs/cpie.cfg"
        )
    return build_head("pair_classifier", PairClassifier, tok2vec, hidden=hidden)


@registry.architectures("spacy_triples.OpenTagger.v1")
def build_open_tagger(
    tok2vec: Model[list[Doc], list[Floats2d]], hidden: int = 128
) -> Model[HeadInput, Iterable]:
    """For `open_ie_tagger`. hidden: Of the BiLSTM, per direction."""
    check_at_least(1, hidden=hidden)
    return build_head("open_tagger", OpenTagger, tok2vec, hidden=hidden)
