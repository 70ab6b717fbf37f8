"""Building the torch encoder: from the model hub or a folder, or from a saved pipeline."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Literal

import torch
from safetensors.torch import load, save
from transformers import (
    AutoConfig,
    AutoModel,
    AutoModelForQuestionAnswering,
    AutoModelForSequenceClassification,
    AutoModelForTokenClassification,
    AutoTokenizer,
)
from transformers.initialization import no_init_weights
from transformers.modeling_outputs import BaseModelOutput
from transformers.utils import logging

from ..errors import TriplesError
from ..layers.cases import CasedEmbedding
from .pieces import PieceSplitter

type Task = Literal["entailment", "entities", "answers"]

_CLASSES: dict[Task | None, Any] = {
    None: AutoModel,
    "entailment": AutoModelForSequenceClassification,
    "entities": AutoModelForTokenClassification,
    "answers": AutoModelForQuestionAnswering,
}
# RoBERTa-like encoders spend two positions on padding.
_RESERVED_POSITIONS = 2


class _Logits(torch.nn.Module):
    """Makes a model for a task look like an encoder, with its logits at every piece."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model, self.config = model, model.config

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> BaseModelOutput:
        inputs = {"input_ids": input_ids, "attention_mask": attention_mask}
        if getattr(self.config, "type_vocab_size", 0) > 1:
            ends = (input_ids == self.config.sep_token_id).long()
            inputs["token_type_ids"] = (ends.cumsum(dim=1) - ends).clamp(max=1)
        output = self.model(**inputs)
        if "start_logits" in output:
            logits = torch.stack([output.start_logits, output.end_logits], dim=-1)
        elif (logits := output.logits).ndim == 2:
            logits = logits[:, None].repeat(1, input_ids.shape[1], 1)
        return BaseModelOutput(last_hidden_state=logits)


def load_pretrained(
    name: str, settings: Mapping[str, Any], task: Task | None = None, *, letter_case: bool = False
) -> tuple[Any, PieceSplitter]:
    """Fetch an encoder and its tokenizer. `settings` override its Hugging Face config."""
    with _loading(name):
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        module, loaded = _CLASSES[task].from_pretrained(
            name, dtype=torch.float32, trust_remote_code=False, output_loading_info=True, **settings
        )
    if task and loaded["missing_keys"]:
        raise TriplesError(f"{name!r} was not trained for {task}; name a model that was")
    positions = getattr(module.config, "max_position_embeddings", 512) - _RESERVED_POSITIONS
    max_pieces = min(tokenizer.model_max_length, positions, 512)
    module.config.sep_token_id = tokenizer.sep_token_id
    module.config.mask_token_id = tokenizer.mask_token_id
    splitter = PieceSplitter(tokenizer.backend_tokenizer.to_str(), max_pieces)
    if letter_case and splitter.is_uncased:
        module.config.letter_case = True
        splitter.case_step = module.get_input_embeddings().num_embeddings
    return _adapted(module, task), splitter


def _adapted(module: Any, task: Task | None) -> Any:
    if getattr(module.config, "letter_case", False):
        module.set_input_embeddings(CasedEmbedding(module.get_input_embeddings()))
    return _Logits(module) if task else module


def encoder_config(name: str) -> Any:
    """An encoder's Hugging Face config, without its weights."""
    with _loading(name):
        return AutoConfig.from_pretrained(name, trust_remote_code=False)


def dump_weights(module: Any, dtype: torch.dtype) -> bytes:
    """The weights as safetensors."""
    return save({
        name: tensor.to("cpu", dtype if tensor.is_floating_point() else None, copy=True)
        for name, tensor in module.state_dict().items()
    })  # fmt: skip


def restore(config_json: str, weights: bytes, task: Task | None) -> Any:
    """Rebuild a saved encoder in float32, with no network and no cache."""
    with no_init_weights():
        config = AutoConfig.for_model(**json.loads(config_json))
        module = _CLASSES[task].from_config(config, dtype=torch.float32, trust_remote_code=False)
    module = _adapted(module, task)
    module.load_state_dict(load(weights))
    return module


def freeze_lower_layers(module: Any, count: int) -> None:
    """Keep the embeddings and the first `count` layers as they are, which makes steps cheaper."""
    if count <= 0:
        return
    layers = next(part for part in module.modules() if isinstance(part, torch.nn.ModuleList))
    module.requires_grad_(False)
    layers[count:].requires_grad_(True)


@contextmanager
def _loading(name: str) -> Iterator[None]:
    """Explain a failure, and hide the report on task layers, which an encoder never uses."""
    level = logging.get_verbosity()
    logging.set_verbosity_error()
    try:
        yield
    except (OSError, ValueError) as error:
        raise TriplesError(
            f"cannot load the encoder {name!r}; give the name of a model on huggingface.co or a "
            f"folder that holds one ({str(error).splitlines()[0]})"
        ) from None
    finally:
        logging.set_verbosity(level)
