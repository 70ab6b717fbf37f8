"""`spacy-triples train`."""

import hashlib
import json
import shutil
from pathlib import Path
from typing import Annotated, Any, Literal

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Config, use_ops
from typer import Option

from ..annotation.records import doc_to_record
from ..annotation.storage import get_triples
from ..devices import use_gpu
from ..errors import TriplesError
from ..formats.jsonl import format_record
from ..loading import CHECKPOINTS, load_pipeline
from ..scoring.breakdowns import full_scores
from ..scoring.matching import Comparison
from ..scoring.report import format_scores
from ..training.evaluate import compare_pipeline
from ._output import (
    FolderOption,
    OverwriteOption,
    check_apart,
    check_output_folder,
    save_pipeline,
)
from ._shared import (
    DataArgument,
    FormatOption,
    GpuOption,
    SymmetricOption,
    say,
    say_thresholds,
)
lazy from ..encoder.model import find_encoders, get_reading
lazy from ..training.checkpoints import Checkpoints
lazy from ..training.corpus import without_reports
lazy from ..training.loop import run_training
lazy from ..training.optimize import optimize
lazy from ..training.recipe import Recipe, make_config
lazy from ..training.thresholds import fit_thresholds
lazy from ._training_data import TrainingData, prepare_data

_EXAMPLE_CHARACTERS, _EXAMPLE_TRIPLES = 300, 5


def train(
    data: DataArgument,
    output: FolderOption,
    dev: Annotated[
        Path | None, Option(help="Annotations to check on; else a tenth of DATA is held out.")
    ] = None,
    format: FormatOption = None,
    method: Annotated[Literal["epre"], Option(help="The kind of extractor.")] = "epre",
    lang: Annotated[
        str | None, Option(help="The language, as spaCy's code for it; else guessed.")
    ] = None,
    preset: Annotated[
        Literal["fast", "accurate", "paper"],
        Option(help="A small encoder, one of base size, or the method as it was published."),
    ] = "fast",
    encoder: Annotated[
        str | None, Option(help="A model on huggingface.co or a folder, instead of the preset's.")
    ] = None,
    base: Annotated[
        str | None, Option(help="A trained pipeline to go on from, such as en_epre.")
    ] = None,
    steps: Annotated[
        int | None, Option(min=1, help="The most batches to train on; else as the preset says.")
    ] = None,
    symmetric: SymmetricOption = None,
    cross_sentence: Annotated[
        bool | None,
        Option(help="Whether to link across sentence ends; else decided from the data."),
    ] = None,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=VALUE", help="A setting of the config. May be repeated."),
    ] = None,
    seed: Annotated[int, Option(min=0, max=2**32 - 1, help="The random seed.")] = 0,
    fast_cpu: Annotated[
        bool, Option("--optimize/--no-optimize", help="End with the optimize command.")
    ] = True,
    overwrite: OverwriteOption = False,
    gpu_id: GpuOption = -1,
) -> None:
    """Train a pipeline on annotations, and print its scores. Run it again to resume."""
    if base and (encoder or lang or preset != "fast"):
        raise TriplesError(
            "--base brings its encoder and language; drop --encoder, --preset, --lang"
        )
    if data.is_dir():
        check_apart(output, data)
    checkpoints = output / CHECKPOINTS
    if not checkpoints.exists():
        check_output_folder(output, overwrite=overwrite)
    use_gpu(gpu_id)
    base_nlp = load_pipeline(base) if base else None
    prepared = prepare_data(data, dev, format, base_nlp.lang if base_nlp else lang)
    for label in symmetric or ():
        if label not in prepared.relations:
            raise TriplesError(
                f"--symmetric {label}: the data's relations are {prepared.relations}"
            )
    config = make_config(
        Recipe(
            method=method,
            train=prepared.train_source,
            dev=prepared.dev_source,
            sentences=prepared.sentences,
            has_relations=bool(prepared.relations),
            lang=prepared.lang,
            preset=preset,
            encoder=encoder,
            steps=steps,
            symmetric=symmetric or (),
            cross_sentence=cross_sentence,
            seed=seed,
            base=(base, base_nlp) if base and base_nlp else None,
            settings=dict(map(_parse_setting, settings or ())),
        )
    )
    del base_nlp
    fingerprint = _fingerprint(config, prepared.train + prepared.dev)
    _claim(output, fingerprint, overwrite=overwrite)
    start = base or config["components"]["transformer"]["model"]["name"]
    say(f"Training from {start} for at most {config['training']['max_steps']:,} steps")
    if (done := Checkpoints(checkpoints).step) >= 0:
        say(f"Resuming after step {done:,}")
    with without_reports():
        best = run_training(config, checkpoints, gpu_id=gpu_id)
    # What int8 costs can only be measured where it runs.
    with use_ops("numpy"):
        calibrate = prepared.is_held_out and preset != "paper"
        _finish(spacy.load(best), prepared, output, calibrate=calibrate, fast_cpu=fast_cpu)
    shutil.rmtree(checkpoints)
    say(f"Saved the pipeline in {output}; load it with spacy.load({str(output)!r})")


def _parse_setting(setting: str) -> tuple[str, Any]:
    name, equals, value = setting.partition("=")
    if not equals:
        raise TriplesError(f"--set {setting}: write it as NAME=VALUE, such as training.dropout=0.2")
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value


def _fingerprint(config: Config, docs: list[Doc]) -> str:
    digest = hashlib.sha256(config.to_bytes(interpolate=False))
    for doc in docs:
        digest.update(format_record(doc_to_record(doc)))
    return digest.hexdigest()


def _claim(output: Path, fingerprint: str, *, overwrite: bool) -> None:
    """Keep the checkpoints of this very run, and lose those of another only when told to."""
    checkpoints = output / CHECKPOINTS
    stamp = checkpoints / "fingerprint"
    if stamp.exists() and stamp.read_text() == fingerprint:
        return
    if Checkpoints(checkpoints).step > 0 and not overwrite:
        raise TriplesError(
            f"{output} holds an unfinished run with other data or options; repeat that command "
            f"to resume it, or add --overwrite to start anew"
        )
    check_output_folder(output, overwrite=overwrite)
    shutil.rmtree(checkpoints, ignore_errors=True)
    checkpoints.mkdir(parents=True)
    stamp.write_text(fingerprint)


def _finish(
    nlp: Language, prepared: TrainingData, output: Path, *, calibrate: bool, fast_cpu: bool
) -> None:
    for encoder in find_encoders(nlp):
        cross_sentence, window = get_reading(encoder)
        how = "across sentence ends" if cross_sentence else "sentence by sentence"
        say(f"The model reads {how}, up to {window} tokens at once")
    if calibrate:
        say_thresholds(fit_thresholds(nlp, prepared.dev))
    if fast_cpu:
        say(str(optimize(nlp, prepared.dev)))
    save_pipeline(nlp, output)
    comparisons = compare_pipeline(nlp, prepared.dev)
    if not prepared.is_held_out:
        say("These scores are on the training texts, and say nothing of new ones.")
    print(format_scores(full_scores(comparisons), brief=True))
    _print_example(comparisons)


def _print_example(comparisons: list[Comparison]) -> None:
    docs = [c.example.predicted for c in comparisons if c.sides["strict"].found]
    if docs:
        doc = min(docs, key=lambda doc: max(len(doc.text), _EXAMPLE_CHARACTERS))
        triples = get_triples(doc)[:_EXAMPLE_TRIPLES]
        end = max(_EXAMPLE_CHARACTERS, *(span.end_char for t in triples for span in t.spans))
        print(f"\nExample: {' '.join(doc.text[:end].split())}", *triples, sep="\n  ")
