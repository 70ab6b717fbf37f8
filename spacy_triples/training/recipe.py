"""From a few choices and the size of the data to a training config."""

import math
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import as_file, files
from pathlib import Path
from typing import Any, Literal, NamedTuple

from spacy.language import Language
from spacy.util import dot_to_object, load_config, set_dot_to_object
from thinc.api import Config

from ..encoder.model import find_encoders, get_shim
from ..encoder.pretrained import encoder_config
from ..errors import TriplesError
from .corpus import Part
from .language import language_settings

type Preset = Literal["fast", "accurate", "paper"]


class _Encoder(NamedTuple):
    """An encoder as a preset uses it.

    layers: To keep only so many, from the bottom.
    learn_rate: Instead of the one that the preset has for base size.
    """

    name: str
    layers: int | None = None
    learn_rate: float | None = None


class _Plan(NamedTuple):
    """What a preset chooses.

    english, chinese, multilingual: Its encoders.
    learn_rate: For an encoder of base size.
    frozen_share: Of the encoder's layers, from the bottom. A quarter saves a third of a step.
    """

    english: _Encoder
    chinese: _Encoder
    multilingual: _Encoder
    epochs: int = 10
    max_steps: int = 6000
    learn_rate: float = 5e-5
    frozen_share: float = 0.0


_CHINESE = _Encoder("google-bert/bert-base-chinese")
_MULTILINGUAL = _Encoder("google-bert/bert-base-multilingual-cased")
_PLANS: dict[Preset, _Plan] = {
    "fast": _Plan(
        _Encoder("sentence-transformers/all-MiniLM-L6-v2"),
        # Three layers cost what the multilingual MiniLM does.
        _CHINESE._replace(layers=3, learn_rate=2e-4),
        _Encoder("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"),
    ),
    "accurate": _Plan(
        _Encoder("FacebookAI/roberta-base"),
        _CHINESE,
        _MULTILINGUAL,
        learn_rate=7e-5,
        frozen_share=0.25,
    ),
    "paper": _Plan(
        _Encoder("google-bert/bert-base-cased"),
        _CHINESE,
        _MULTILINGUAL,
        epochs=100,
        max_steps=sys.maxsize,
    ),
}
_MIN_STEPS = 400
_SELF_JUDGED, _SELF_JUDGED_EPOCHS = ("tlink_c", "tlink_pairs", "open_ie_tagger"), 5
_EVALUATIONS, _PATIENCE = 10, 4
_SMALL_WIDTH, _SMALL_LEARN_RATE = 512, 3e-4
# A multilingual vocabulary is most of an encoder's weights, and updating it most of a step.
_LARGE_VOCABULARY = 100_000
# Attention has a fused kernel on a CPU only without dropout.
_ATTENTION_DROPOUTS = ("attention_probs_dropout_prob", "attention_dropout")
# A trained encoder forgets what it knows at the rate that a new one needs.
_BASE_RATE_FACTOR = 0.4


@dataclass(frozen=True, slots=True)
class Source:
    """Where a corpus of the config reads."""

    path: Path
    part: Part
    format: str | None


@dataclass(frozen=True, slots=True)
class Recipe:
    """What a config is made from.

    sentences: How many there are to train on.
    encoder, steps: None for the preset's encoder, and for steps that suit `sentences`.
    cross_sentence: None to decide from the data.
    base: The name of a pipeline to go on from, and that pipeline.
    settings: Values that replace those of the finished config, by their dotted names.
    """

    method: str
    train: Source
    dev: Source
    sentences: int
    has_relations: bool
    lang: str
    preset: Preset
    encoder: str | None
    steps: int | None
    symmetric: Sequence[str]
    cross_sentence: bool | None
    seed: int
    base: tuple[str, Language] | None
    settings: Mapping[str, Any]


def make_config(recipe: Recipe) -> Config:
    """A method's shipped config, fitted to the data."""
    method, plan, is_paper = recipe.method, _PLANS[recipe.preset], recipe.preset == "paper"
    own = {"en": plan.english, "zh": plan.chinese}
    encoder = (
        _Encoder(recipe.encoder) if recipe.encoder else own.get(recipe.lang, plan.multilingual)
    )
    overrides: dict[str, Any] = {
        **language_settings(recipe.lang),
        "system.seed": recipe.seed,
        "components.transformer.model.name": encoder.name,
    }
    file = f"{method}_paper.cfg" if is_paper else f"{method}.cfg"
    with as_file(files("spacy_triples.configs") / file) as path:
        if not path.exists():
            raise TriplesError(f"{method} has no --preset paper; use fast or accurate")
        config = load_config(path, overrides=overrides, interpolate=False)
    for section, key, value in (
        (config["components"], "symmetric", list(recipe.symmetric)),
        (config["initialize"]["components"], "cross_sentence", recipe.cross_sentence),
        (config["initialize"]["components"], "entities_only", not recipe.has_relations),
    ):
        for component in section.values():
            component |= {key: value} if key in component else {}
    for name, source in (("train", recipe.train), ("dev", recipe.dev)):
        config["paths"][name] = str(source.path)
        config["corpora"][name] |= {"part": source.part, "format": source.format}
    training = config["training"]
    suited = (
        (plan.epochs if method not in _SELF_JUDGED else _SELF_JUDGED_EPOCHS)
        * recipe.sentences
        // training["batcher"]["size"]
    )
    training |= schedule(recipe.steps or min(max(suited, _MIN_STEPS), plan.max_steps))
    # A patience below a chosen frequency would keep the untrained model.
    frequency = recipe.settings.get("training.eval_frequency", training["eval_frequency"])
    is_patient = recipe.preset != "fast" or recipe.settings.get("training.batcher.sequential")
    training["patience"] = 0 if is_patient else _PATIENCE * frequency
    if method not in _SELF_JUDGED:
        # Entities are learnt first, so counting them keeps an early stop from coming too early.
        training["score_weights"] = {"triples_strict_f": 0.9, "triples_entities_f": 0.1}
    if recipe.base:
        width, rate = _go_on_from(config, method, *recipe.base), plan.learn_rate
    else:
        described = encoder_config(encoder.name)
        width, rate = described.hidden_size, encoder.learn_rate or plan.learn_rate
        if not is_paper:
            config["components"]["transformer"]["model"] |= _cheaper_steps(described, plan, encoder)
    rate = _SMALL_LEARN_RATE if width <= _SMALL_WIDTH else rate
    if not (is_paper and method in _SELF_JUDGED):
        training["optimizer"]["learn_rate"] = rate * (_BASE_RATE_FACTOR if recipe.base else 1)
    for name, value in recipe.settings.items():
        try:
            dot_to_object(config, name)
        except KeyError:
            raise TriplesError(f"--set {name}: configs/{file} has no such setting") from None
        set_dot_to_object(config, name, value)
    return config


def _cheaper_steps(described: Any, plan: _Plan, encoder: _Encoder) -> dict[str, Any]:
    """Settings for the encoder that has this Hugging Face config."""
    dropouts = [name for name in _ATTENTION_DROPOUTS if hasattr(described, name)]
    layers = min(described.num_hidden_layers, encoder.layers or sys.maxsize)
    cut = {"num_hidden_layers": layers} if encoder.layers else {}
    frozen = int(layers * plan.frozen_share)
    return {
        "frozen_layers": max(frozen, int(described.vocab_size > _LARGE_VOCABULARY)),
        "transformer_config": dict.fromkeys(dropouts, 0.0) | cut,
    }


def _go_on_from(config: Config, method: str, name: str, base: Language) -> int:
    """Make the config start from a pipeline, and return the width of its encoder."""
    encoders = list(find_encoders(base))
    if base.pipe_names != config["nlp"]["pipeline"] or not encoders:
        raise TriplesError(
            f"--base needs a pipeline as `train` makes it, with {config['nlp']['pipeline']} on "
            f"spacy_triples.Encoder.v1, but {name!r} has {base.pipe_names}"
        )
    theirs, components = base.config.interpolate(), config["components"]
    config["nlp"]["tokenizer"] = theirs["nlp"]["tokenizer"]
    for component in ("transformer", method):
        components[component]["model"] = theirs["components"][component]["model"]
    symmetric = {*components[method]["symmetric"], *theirs["components"][method]["symmetric"]}
    components[method]["symmetric"] = sorted(symmetric)
    config["initialize"]["before_init"] = {
        "@callbacks": "spacy_triples.start_from.v1",
        "base": name,
    }
    config["initialize"]["components"][method]["keep_weights"] = True
    return get_shim(encoders[0]).width


def schedule(steps: int) -> dict[str, int]:
    """Settings for about that many steps, with an evaluation on the last.

    spaCy picks its best checkpoint among evaluated steps only, so any after those are wasted.
    """
    evaluations = min(_EVALUATIONS, math.ceil(steps / 40))
    frequency = steps // evaluations
    return {"eval_frequency": frequency, "max_steps": frequency * evaluations}
