"""From a few choices and the size of the data to a training config."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import as_file, files
from pathlib import Path
from typing import Any, Literal

from spacy.language import Language
from spacy.util import load_config
from thinc.api import Config

from ..encoder.model import find_encoders, get_shim
from ..encoder.pretrained import encoder_shape
from ..errors import TriplesError
from .corpus import Part

type Preset = Literal["fast", "accurate"]

# For English, and for other languages.
_ENCODERS: dict[Preset, tuple[str, str]] = {
    "fast": (
        "sentence-transformers/all-MiniLM-L6-v2",
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    ),
    "accurate": ("google-bert/bert-base-cased", "google-bert/bert-base-multilingual-cased"),
}
_EPOCHS = 10
_MIN_STEPS, _MAX_STEPS = 400, 6000
_EVALUATIONS, _PATIENCE = 10, 4
_SMALL_WIDTH, _SMALL_LEARN_RATE = 512, 2e-4
# A multilingual vocabulary is most of an encoder's weights, and updating it most of a step.
_LARGE_VOCABULARY = 100_000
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


def make_config(recipe: Recipe) -> Config:
    """A method's shipped config, fitted to the data."""
    method, encoder = recipe.method, recipe.encoder or _ENCODERS[recipe.preset][recipe.lang != "en"]
    overrides: dict[str, Any] = {
        "nlp.lang": recipe.lang,
        "system.seed": recipe.seed,
        "components.transformer.model.name": encoder,
        f"components.{method}.symmetric": list(recipe.symmetric),
        f"initialize.components.{method}.cross_sentence": recipe.cross_sentence,
        f"initialize.components.{method}.entities_only": not recipe.has_relations,
    }
    with as_file(files("spacy_triples.configs") / f"{method}.cfg") as path:
        config = load_config(path, overrides=overrides, interpolate=False)
    for name, source in (("train", recipe.train), ("dev", recipe.dev)):
        config["paths"][name] = str(source.path)
        config["corpora"][name] |= {"part": source.part, "format": source.format}
    training = config["training"]
    suited = _EPOCHS * recipe.sentences // training["batcher"]["size"]
    training |= schedule(recipe.steps or min(max(suited, _MIN_STEPS), _MAX_STEPS))
    training["patience"] = _PATIENCE * training["eval_frequency"]
    # Entities are learnt first, so counting them keeps an early stop from coming too early.
    training["score_weights"] = {"triples_strict_f": 0.9, "triples_entities_f": 0.1}
    if recipe.base:
        width = _go_on_from(config, method, *recipe.base)
    else:
        width, vocabulary = encoder_shape(encoder)
        config["components"]["transformer"]["model"]["frozen_layers"] = int(
            vocabulary > _LARGE_VOCABULARY
        )
    if width <= _SMALL_WIDTH:
        training["optimizer"]["learn_rate"] = _SMALL_LEARN_RATE
    if recipe.base:
        training["optimizer"]["learn_rate"] *= _BASE_RATE_FACTOR
    return config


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
