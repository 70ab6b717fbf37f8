"""Train a method's config with a corpus's settings. After a kill it resumes."""

import shutil
import sys

import spacy
import torch
import typer
from thinc.compat import has_cupy_gpu

from spacy_triples.cli._output import save_pipeline
from spacy_triples.cli._training_run import claim
from spacy_triples.devices import use_gpu
from spacy_triples.errors import TriplesError
from spacy_triples.loading import CHECKPOINTS
from spacy_triples.training.auxiliary import without_auxiliary
from spacy_triples.training.language import language_settings
from spacy_triples.training.loop import run_training
from spacy_triples.training.recipe import schedule

from .corpora import get_corpus

DEFAULT = "default"


def main(name: str, gpu: str = "auto", encoder: str = DEFAULT, steps: str = DEFAULT) -> None:
    """Train into training/NAME/model-best."""
    corpus = get_corpus(name)
    data = {f"paths.{part}": corpus.converted(part) for part in ("train", "dev")}
    overrides = corpus.overrides | {key: str(path) for key, path in data.items()}
    overrides |= language_settings(corpus.lang)
    if encoder != DEFAULT:
        overrides["components.transformer.model.name"] = encoder
    if steps != DEFAULT:
        overrides |= {f"training.{key}": value for key, value in schedule(int(steps)).items()}
    gpu_id = (
        (0 if has_cupy_gpu and torch.cuda.is_available() else -1) if gpu == "auto" else int(gpu)
    )
    config, output = (
        spacy.util.load_config(corpus.config, overrides),
        corpus.training / "model-best",
    )
    try:
        use_gpu(gpu_id)
        inputs = config.to_bytes(interpolate=False), *(path.read_bytes() for path in data.values())
        claim(output, b"".join(inputs), [], overwrite=True)
        best = run_training(config, output / CHECKPOINTS, gpu_id=gpu_id)
    except (TriplesError, OSError) as error:
        sys.exit(f"Error: {error}")
    save_pipeline(without_auxiliary(spacy.load(best)), output)
    shutil.rmtree(output / CHECKPOINTS)


if __name__ == "__main__":
    typer.run(main)
