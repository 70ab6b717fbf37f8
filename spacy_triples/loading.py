"""Loading a pipeline, with a remedy for each way that can fail."""

import re
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from .devices import use_gpu
from .errors import TriplesError

# Inside the output folder, until training has finished.
CHECKPOINTS = ".checkpoints"
_WITHOUT_TRIPLES = frozenset(("tlink_c", "keyphrase_extractor"))


def extractors_of(nlp: Language) -> list[Any]:
    """The components that write triples."""
    return [p for name, p in nlp.pipeline if "doc._.triples" in nlp.get_pipe_meta(name).assigns]


def load_any(model: str, gpu_id: int = -1) -> Language:
    """Any spaCy pipeline."""
    use_gpu(gpu_id)
    if not (spacy.util.is_package(model) or Path(model, "config.cfg").is_file()):
        remedy = "build one with `spacy-triples train`"
        if Path(model).is_file():
            remedy = "the pipeline comes first, and then the files"
        elif (best := Path(model, "model-best")).is_dir():
            remedy = f"try {best}"
        elif Path(model, CHECKPOINTS).is_dir():
            remedy = "its training is unfinished, so run that command again"
        elif re.fullmatch(r"[a-z]{2,3}_core_\w+", model):
            remedy = f"install it with `python -m spacy download {model}`"
        elif model.startswith("en_epre"):
            remedy = "run `make` in a checkout of spacy-triples, or install the wheel that it built"
        raise TriplesError(f"{model!r} is no installed pipeline or pipeline folder; {remedy}")
    try:
        return spacy.load(model)
    except (ValueError, AttributeError, ImportError, KeyError) as error:
        raise TriplesError(f"cannot load {model!r} as a spaCy pipeline: {error}") from None


def load_pipeline(model: str, gpu_id: int = -1, threshold: float | None = None) -> Language:
    """A pipeline that writes triples, or has another component of ours.

    threshold: For every extractor in it, instead of their own.
    """
    if threshold is not None and not 0 < threshold < 1:
        raise TriplesError(f"--threshold must lie between 0 and 1, not at {threshold}")
    nlp = load_any(model, gpu_id)
    extractors = extractors_of(nlp)
    if not extractors and _WITHOUT_TRIPLES.isdisjoint(nlp.pipe_factories.values()):
        raise TriplesError(f"{model!r} has no component that finds triples: {nlp.pipe_names}")
    for extractor in extractors if threshold else ():
        extractor.threshold = threshold
    return nlp
