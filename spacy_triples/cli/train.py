"""`spacy-triples train`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from ..errors import TriplesError
from ._output import FolderOption, OverwriteOption, check_apart, check_resumable
from ._shared import DataArgument, FormatOption, GpuOption, SymmetricOption
from ._training_options import (
    EncoderOption,
    OptimizeOption,
    SeedOption,
    SettingsOption,
    StepsOption,
    parse_auxiliary,
    parse_settings,
)
lazy from ..devices import use_gpu
lazy from ..loading import load_pipeline
lazy from ..training.recipe import Recipe, make_config
lazy from ._training_data import prepare_data
lazy from ._training_run import claim, run


def train(
    data: DataArgument,
    output: FolderOption,
    dev: Annotated[
        Path | None, Option(help="Annotations to check on; else a tenth of DATA is held out.")
    ] = None,
    format: FormatOption = None,
    method: Annotated[
        Literal["epre", "bio_pair_tagger", "cpie", "tlink_c", "tlink_pairs", "open_ie_tagger"],
        Option(help="The kind of extractor."),
    ] = "epre",
    lang: Annotated[
        str | None, Option(help="The language, as spaCy's code for it; else guessed.")
    ] = None,
    preset: Annotated[
        Literal["fast", "accurate", "paper"],
        Option(help="A small encoder, one of base size, or the method as it was published."),
    ] = "fast",
    encoder: EncoderOption = None,
    base: Annotated[
        str | None, Option(help="A trained pipeline to go on from, such as en_epre.")
    ] = None,
    steps: StepsOption = None,
    symmetric: SymmetricOption = None,
    cross_sentence: Annotated[
        bool | None,
        Option(help="Whether to link across sentence ends; else decided from the data."),
    ] = None,
    auxiliary: Annotated[
        list[str] | None,
        Option(metavar="TASK=FILE", help="A corpus of similarity, entailment or ner to learn too."),
    ] = None,
    settings: SettingsOption = None,
    seed: SeedOption = 0,
    fast_cpu: OptimizeOption = True,
    overwrite: OverwriteOption = False,
    gpu_id: GpuOption = -1,
) -> None:
    """Train a pipeline on annotations, and print its scores. Run it again to resume."""
    if base and (encoder or lang or preset != "fast"):
        raise TriplesError(
            "--base brings its encoder and language; drop --encoder, --preset, --lang"
        )
    if base and method != "epre":
        raise TriplesError("only epre can go on from --base; drop that, or --method")
    if auxiliary and not method.startswith("tlink"):
        raise TriplesError("--auxiliary goes with --method tlink_c or tlink_pairs")
    chosen = parse_auxiliary(auxiliary) | parse_settings(settings)
    if data.is_dir():
        check_apart(output, data)
    check_resumable(output, overwrite=overwrite)
    use_gpu(gpu_id)
    base_nlp = load_pipeline(base) if base else None
    lang = base_nlp.lang if base_nlp else lang
    prepared = prepare_data(data, dev, format, lang, method=method)
    if method != "epre" and not prepared.relations:
        raise TriplesError(f"{data}: {method} needs triples; annotate some, or use --method epre")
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
            settings=chosen,
        )
    )
    del base_nlp
    docs = prepared.train + prepared.dev
    claim(output, config.to_bytes(interpolate=False), docs, overwrite=overwrite)
    calibrate = prepared.is_held_out and preset != "paper"
    run(config, prepared, output, gpu_id, calibrate=calibrate, int8=fast_cpu)
