"""`spacy-triples train`."""

import shutil
from pathlib import Path
from tempfile import mkdtemp
from typing import Annotated, Literal

import spacy
from spacy.tokens import Doc
from thinc.api import use_ops
from typer import Option

from ..annotation.storage import get_triples
from ..devices import use_gpu
from ..errors import TriplesError
from ..scoring.report import format_scores
from ..training.evaluate import evaluate
from ._output import FolderOption, OverwriteOption, check_output_folder, save_pipeline
from ._shared import DataArgument, GpuOption, LangOption, blank_pipeline, read_data, say
lazy from ..training.corpus import split_off_dev
lazy from ..training.optimize import optimize
lazy from ..training.recipe import make_config, run_training


def train(
    data: DataArgument,
    output: FolderOption,
    dev: Annotated[
        Path | None, Option(help="Annotations to check on; else a tenth of DATA is held out.")
    ] = None,
    method: Annotated[Literal["epre"], Option(help="The kind of extractor.")] = "epre",
    lang: LangOption = "en",
    preset: Annotated[
        Literal["fast", "accurate"], Option(help="A small encoder, or one of base size.")
    ] = "fast",
    encoder: Annotated[
        str | None, Option(help="A model on huggingface.co or a folder, instead of the preset's.")
    ] = None,
    steps: Annotated[
        int | None, Option(min=1, help="Batches to train on; else enough for ten epochs.")
    ] = None,
    symmetric: Annotated[
        list[str] | None, Option(help="A relation without direction. May be repeated.")
    ] = None,
    seed: Annotated[int, Option(min=0, help="The random seed.")] = 0,
    fast_cpu: Annotated[
        bool, Option("--optimize/--no-optimize", help="End with the optimize command.")
    ] = True,
    overwrite: OverwriteOption = False,
    gpu_id: GpuOption = -1,
) -> None:
    """Train a pipeline on annotations, and print its scores on the dev data."""
    for path in filter(None, (data, dev)):
        if not (path.is_file() or path.is_dir()):
            raise TriplesError(f"{path}: no such file or folder (training cannot read a pipe)")
    use_gpu(gpu_id)
    blank = blank_pipeline(lang)
    docs = list(read_data(blank, data))
    train_docs, dev_docs = (docs, list(read_data(blank, dev))) if dev else split_off_dev(docs)
    _check_labels(train_docs, dev_docs, symmetric or [])
    check_output_folder(output, overwrite=overwrite)
    config = make_config(
        method=method,
        train_path=data,
        dev_path=dev,
        texts=len(train_docs),
        lang=lang,
        preset=preset,
        encoder=encoder,
        steps=steps,
        symmetric=symmetric or [],
        seed=seed,
    )
    say(
        f"Training {config['components']['transformer']['model']['name']} on "
        f"{len(train_docs):,} texts for {config['training']['max_steps']:,} steps, "
        f"checking on {len(dev_docs):,}"
    )
    beside = output.resolve()
    checkpoints = Path(mkdtemp(prefix=f"{beside.name}.checkpoints-", dir=beside.parent))
    best = run_training(config, checkpoints, gpu_id=gpu_id)
    # What int8 costs can only be measured where it runs.
    with use_ops("numpy"):
        nlp = spacy.load(best)
        if fast_cpu:
            say(str(optimize(nlp, dev_docs)))
        save_pipeline(nlp, output)
        shutil.rmtree(checkpoints)
        print(format_scores(evaluate(nlp, dev_docs)))
    say(f"Saved the pipeline in {output}")


def _check_labels(train_docs: list[Doc], dev_docs: list[Doc], symmetric: list[str]) -> None:
    relations = sorted({triple.relation for doc in train_docs for triple in get_triples(doc)})
    if not relations:
        raise TriplesError("the training data has no triples; annotate some")
    if not any(get_triples(doc) for doc in dev_docs):
        raise TriplesError("the dev data has no triples; give some that has with --dev")
    for label in symmetric:
        if label not in relations:
            raise TriplesError(f"--symmetric {label}: the data's relations are {relations}")
