"""Our architecture for the stock `transformer` component.

Its output is ordinary `TransformerData`, so that any listener can use it. A Doc's windows are
laid end to end in one row, without padding.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import logger, registry
from spacy_transformers.data_classes import FullTransformerBatch, TransformerData, WordpieceBatch
from spacy_transformers.layers.split_trf import split_trf_batch
from spacy_transformers.layers.trfs2arrays import trfs2arrays
from thinc.api import Model, chain, get_array_module, torch2xp, xp2torch
from thinc.types import Ragged
from transformers.utils.generic import ModelOutput

from ..annotation.passages import Reading
from ..devices import GPU_NEEDS_EXTRA, has_unusable_gpu
from ..errors import TriplesError
from .pieces import DocPieces, PieceSplitter
from .shim import EncoderShim


@registry.architectures("spacy_triples.Encoder.v1")
def build_encoder(
    name: str,
    mixed_precision: bool = True,
    frozen_layers: int = 0,
    transformer_config: dict[str, Any] | None = None,
    keep_opening: bool = False,
    letter_case: bool = False,
    piece_dropout: float = 0.0,
) -> Model[list[Doc], FullTransformerBatch]:
    """A pretrained encoder that reads passage by passage and can run as int8.

    name: A model on huggingface.co, or a folder. It is needed only to start training.
    mixed_precision: Use bfloat16 where the CPU or GPU has it.
    frozen_layers: How many of the lowest layers, with the embeddings, training leaves alone.
    transformer_config: Overrides for the model's Hugging Face config, such as its dropout.
    keep_opening: Make a passage's opening piece, such as [CLS], the first of its first token.
    letter_case: Where the vocabulary ignores letter case, mark the words that have capitals.
    piece_dropout: The share of wordpieces that training hides, if the encoder has a mask piece.
    """
    if not 0 <= piece_dropout < 1:
        raise TriplesError(f"piece_dropout must be at least 0 and below 1, not {piece_dropout}")
    shim = EncoderShim(
        mixed_precision=mixed_precision, frozen_layers=frozen_layers, piece_dropout=piece_dropout
    )
    return Model(
        "spacy_triples.encoder",
        _forward,
        init=_init,
        dims={"nO": None},
        shims=[shim],
        attrs={
            "name": name,
            "settings": transformer_config or {},
            "reading": list(Reading()),
            "keep_opening": keep_opening,
            "letter_case": letter_case,
            "replace_listener": _replace_listener,
            "replace_listener_cfg": _replace_listener_config,
        },
    )


@registry.architectures("spacy_triples.OwnEncoder.v1")
def build_own_encoder(encoder: Model, pooling: Model, grad_factor: float = 1.0) -> Model:
    """What `replace_listeners` puts in a listener's place: an encoder inside the component."""
    return chain(_replace_listener(encoder), trfs2arrays(pooling, grad_factor))


def _replace_listener(encoder: Model) -> Model:
    return chain(encoder, split_trf_batch())


def _replace_listener_config(encoder: dict[str, Any], listener: dict[str, Any]) -> dict[str, Any]:
    kept = {key: value for key, value in listener.items() if key in ("pooling", "grad_factor")}
    return {"@architectures": "spacy_triples.OwnEncoder.v1", "encoder": encoder, **kept}


def find_encoders(nlp: Language) -> Iterator[Model]:
    """The models in a pipeline that `build_encoder` made."""
    for _, component in nlp.components:
        if isinstance(model := getattr(component, "model", None), Model):
            yield from encoders_of(model)


def encoders_of(model: Model) -> Iterator[Model]:
    """Those inside one model."""
    return (node for node in model.walk() if node.shims and isinstance(node.shims[0], EncoderShim))


def get_reading(encoder: Model) -> Reading:
    """How an encoder cuts a Doc into passages."""
    return Reading(*encoder.attrs["reading"])


def widen_reading(encoder: Model, reading: Reading) -> None:
    """Make an encoder see at once all that a listener with this reading does."""
    encoder.attrs["reading"] = list(map(max, get_reading(encoder), reading, strict=True))


def get_shim(encoder: Model) -> EncoderShim:
    """The part of an encoder that holds its weights."""
    shim = encoder.shims[0]
    assert isinstance(shim, EncoderShim)
    return shim


def split_pieces(encoder: Model, doc: Doc) -> DocPieces:
    """What an encoder reads for a Doc."""
    shim = get_shim(encoder)
    if not shim.width:
        raise TriplesError("the encoder has no weights; call nlp.initialize() or load a pipeline")
    pieces = shim.splitter(doc, get_reading(encoder))
    if encoder.attrs["keep_opening"]:
        starts = np.cumsum([0, *map(len, pieces.windows[:-1])])
        pieces.owners[starts] = pieces.owners[starts + 1]
    return pieces


class _PackedBatch(FullTransformerBatch):
    def unsplit_by_doc(self, arrays: list[list[Any]]) -> Any:
        """Join the gradients of the Docs as (pieces, width)."""
        rows = [gradient[0] for gradient, *_ in arrays]
        return get_array_module(rows[0]).concatenate(rows)


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    shim = get_shim(model)
    if not shim.width:
        if has_unusable_gpu():
            logger.warning("Training on the CPU although there is a GPU: %s", GPU_NEEDS_EXTRA)
        shim.load_pretrained(
            model.attrs["name"], model.attrs["settings"], letter_case=model.attrs["letter_case"]
        )
    model.set_dim("nO", shim.width)


def _forward(
    model: Model, docs: list[Doc], is_train: bool
) -> tuple[FullTransformerBatch, Callable[[Any], list[Doc]]]:
    shim = get_shim(model)
    pieces = {index: split_pieces(model, doc) for index, doc in enumerate(docs) if len(doc)}
    vectors = shim.encode([w for doc in pieces.values() for w in doc.windows], is_train=is_train)
    array = torch2xp(vectors.detach(), ops=model.ops)
    batch = _PackedBatch.empty(len(docs))
    start = 0
    for index, doc_pieces in pieces.items():
        end = start + len(doc_pieces.owners)
        batch.doc_data[index] = _doc_data(docs[index], doc_pieces, array[start:end], shim.splitter)
        start = end

    def backprop(gradient: Any) -> list[Doc]:
        if vectors.requires_grad:
            # Passes that were not kept run again here, and need their dropout.
            with shim.mode(is_train=True):
                vectors.backward(xp2torch(gradient, device=vectors.device))
        return docs

    return batch, backprop


def _doc_data(doc: Doc, pieces: DocPieces, vectors: Any, splitter: PieceSplitter) -> Any:
    ids: Any = np.concatenate(pieces.windows)
    mask: Any = np.ones((1, len(ids)), dtype="f")
    wordpieces = WordpieceBatch(
        strings=[splitter.strings(ids)],
        input_ids=ids[None],
        attention_mask=mask,
        lengths=[len(ids)],
        token_type_ids=None,
    )
    owned = np.flatnonzero(pieces.owners >= 0)
    owners = pieces.owners[owned]
    rows: Any = owned[np.argsort(owners, kind="stable")].astype("i")
    counts: Any = np.bincount(owners, minlength=len(doc)).astype("i")
    output = ModelOutput(last_hidden_state=vectors[None])
    return TransformerData(wordpieces, output, Ragged(rows, counts))
