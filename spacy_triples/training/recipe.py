"""From a few choices to a training config, and from that to a pipeline."""

import io
import math
import sys
from collections.abc import Sequence
from importlib.resources import as_file, files
from pathlib import Path
from typing import Any, Literal

from spacy.training.initialize import init_nlp
from spacy.training.loop import DIR_MODEL_BEST, train
from spacy.util import load_config
from thinc.api import Config

from ..encoder.pretrained import encoder_width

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
_EVALUATIONS = 8
_SMALL_WIDTH, _SMALL_LEARN_RATE = 512, 2e-4


def make_config(
    *,
    method: str,
    train_path: Path,
    dev_path: Path | None,
    texts: int,
    lang: str,
    preset: Preset,
    encoder: str | None,
    steps: int | None,
    symmetric: Sequence[str],
    seed: int,
) -> Config:
    """A method's shipped config, fitted to the data.

    dev_path: None to hold out part of the training data.
    texts: How many texts there are to train on.
    encoder, steps: None for the preset's encoder, and for steps that suit `texts`.
    """
    encoder = encoder or _ENCODERS[preset][lang != "en"]
    overrides: dict[str, Any] = {
        "paths.train": str(train_path),
        "paths.dev": str(dev_path or train_path),
        "corpora.train.part": "all" if dev_path else "train",
        "corpora.dev.part": "all" if dev_path else "dev",
        "nlp.lang": lang,
        "system.seed": seed,
        "components.transformer.model.name": encoder,
        f"components.{method}.symmetric": list(symmetric),
    }
    with as_file(files("spacy_triples.configs") / f"{method}.cfg") as path:
        config = load_config(path, overrides=overrides, interpolate=False)
    training = config["training"]
    if steps is None:
        steps = min(max(_EPOCHS * texts // training["batcher"]["size"], _MIN_STEPS), _MAX_STEPS)
    training |= schedule(steps)
    if encoder_width(encoder) <= _SMALL_WIDTH:
        training["optimizer"]["learn_rate"] = _SMALL_LEARN_RATE
    return config


def schedule(steps: int) -> dict[str, int]:
    """Settings for about that many steps, with an evaluation on the last.

    spaCy picks its best checkpoint among evaluated steps only, so any after those are wasted.
    """
    evaluations = min(_EVALUATIONS, math.ceil(steps / 50))
    frequency = steps // evaluations
    return {"eval_frequency": frequency, "max_steps": frequency * evaluations}


def run_training(config: Config, checkpoints: Path, *, gpu_id: int) -> Path:
    """Train as `spacy train` does, and return the folder of the best checkpoint."""
    nlp = init_nlp(config, use_gpu=gpu_id)
    train(nlp, checkpoints, use_gpu=gpu_id, stdout=io.StringIO(), stderr=sys.stderr)
    return checkpoints / DIR_MODEL_BEST
