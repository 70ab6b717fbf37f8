"""Run `spacy train` with a corpus's settings."""

import sys

import torch
import typer
from spacy.cli.train import train
from thinc.compat import has_cupy_gpu

from spacy_triples.devices import use_gpu
from spacy_triples.errors import TriplesError
from spacy_triples.training.language import language_settings
from spacy_triples.training.recipe import schedule

from .corpora import get_corpus

DEFAULT = "default"


def main(name: str, gpu: str = "auto", encoder: str = DEFAULT, steps: str = DEFAULT) -> None:
    """Train into training/NAME."""
    corpus = get_corpus(name)
    overrides = corpus.overrides | {
        f"paths.{part}": str(corpus.converted(part)) for part in ("train", "dev")
    }
    overrides |= language_settings(corpus.lang)
    if encoder != DEFAULT:
        overrides["components.transformer.model.name"] = encoder
    if steps != DEFAULT:
        overrides |= {f"training.{key}": value for key, value in schedule(int(steps)).items()}
    gpu_id = (
        (0 if has_cupy_gpu and torch.cuda.is_available() else -1) if gpu == "auto" else int(gpu)
    )
    try:
        use_gpu(gpu_id)
        train(corpus.config, corpus.training, use_gpu=gpu_id, overrides=overrides)
    except TriplesError as error:
        sys.exit(f"Error: {error}")


if __name__ == "__main__":
    typer.run(main)
