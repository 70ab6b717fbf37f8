"""From a config to a finished pipeline in its folder, for `train` and `distill`."""

import hashlib
import shutil
from collections.abc import Sequence
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Config, use_ops

from ..annotation.records import doc_to_record
from ..annotation.storage import get_triples
from ..encoder.model import find_encoders, get_reading
from ..errors import TriplesError
from ..formats.jsonl import format_record
from ..loading import CHECKPOINTS
from ..scoring.matching import Comparison
from ..training.auxiliary import without_auxiliary
from ..training.checkpoints import Checkpoints
from ..training.corpus import own_judge, without_reports
from ..training.evaluate import assess
from ..training.loop import run_training
from ..training.optimize import optimize
from ..training.thresholds import fit_thresholds
from ._output import check_output_folder, save_pipeline
from ._shared import say, say_thresholds
from ._training_data import TrainingData

_EXAMPLE_CHARACTERS, _EXAMPLE_TRIPLES = 300, 5


def run(
    config: Config,
    prepared: TrainingData,
    output: Path,
    gpu_id: int,
    *,
    calibrate: bool,
    int8: bool,
) -> None:
    """In a claimed folder: train or resume, save the best checkpoint, and print its scores."""
    checkpoints = output / CHECKPOINTS
    base = config["initialize"]["before_init"].get("base")
    start = base or config["components"]["transformer"]["model"]["name"]
    say(f"Training from {start} for at most {config['training']['max_steps']:,} steps")
    with without_reports():
        best = run_training(config, checkpoints, gpu_id=gpu_id)
    # What int8 costs can only be measured where it runs.
    with use_ops("numpy"):
        _finish(
            without_auxiliary(spacy.load(best)), prepared, output, calibrate=calibrate, int8=int8
        )
    shutil.rmtree(checkpoints)
    say(f"Saved the pipeline in {output}; load it with spacy.load({str(output)!r})")


def _fingerprint(settings: bytes, docs: list[Doc]) -> str:
    digest = hashlib.sha256(settings)
    for doc in docs:
        digest.update(format_record(doc_to_record(doc)))
    return digest.hexdigest()


def claim(output: Path, settings: bytes, docs: list[Doc], *, overwrite: bool) -> None:
    """Keep the checkpoints of this very run, and lose those of another only when told to."""
    checkpoints = output / CHECKPOINTS
    stamp, fingerprint = checkpoints / "fingerprint", _fingerprint(settings, docs)
    if stamp.exists() and stamp.read_text() == fingerprint:
        return
    if Checkpoints(checkpoints).step > 0 and not overwrite:
        raise TriplesError(
            f"{output} holds an unfinished run with other data or options; repeat that command "
            f"to resume it, or add --overwrite to start anew"
        )
    check_output_folder(output, overwrite=overwrite)
    Checkpoints(checkpoints).clear()
    checkpoints.mkdir(parents=True, exist_ok=True)
    stamp.write_text(fingerprint)


def _finish(
    nlp: Language, prepared: TrainingData, output: Path, *, calibrate: bool, int8: bool
) -> None:
    cross_sentence, window = get_reading(next(find_encoders(nlp)))
    how = "across sentence ends" if cross_sentence else "sentence by sentence"
    say(f"The model reads {how}, up to {window} tokens at once")
    if calibrate and not own_judge(nlp):
        say_thresholds(fit_thresholds(nlp, prepared.dev))
    if int8:
        say(str(optimize(nlp, prepared.dev)))
    save_pipeline(nlp, output)
    assessment = assess(nlp, prepared.dev)
    if not prepared.is_held_out:
        say("These scores are on the training texts, and say nothing of new ones.")
    print(assessment.format(brief=True))
    _print_example(assessment.comparisons)


def _print_example(comparisons: Sequence[Comparison]) -> None:
    docs = [c.example.predicted for c in comparisons if c.sides["strict"].found]
    if docs:
        doc = min(docs, key=lambda doc: max(len(doc.text), _EXAMPLE_CHARACTERS))
        triples = get_triples(doc)[:_EXAMPLE_TRIPLES]
        end = max(_EXAMPLE_CHARACTERS, *(span.end_char for t in triples for span in t.spans))
        print(f"\nExample: {' '.join(doc.text[:end].split())}", *triples, sep="\n  ")
