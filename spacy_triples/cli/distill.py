"""`spacy-triples distill`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option
lazy from thinc.api import use_ops

from ..errors import TriplesError
from ._output import FolderOption, OverwriteOption, check_apart, check_resumable
from ._shared import FormatOption, GpuOption, LinesOption, ModelArgument, TextFieldOption
from ._training_options import (
    EncoderOption,
    OptimizeOption,
    SeedOption,
    SettingsOption,
    StepsOption,
    parse_settings,
)
lazy from ..extraction.workers import Extractor
lazy from ..loading import CHECKPOINTS, load_pipeline
lazy from ..training.evaluate import label_set, score_and_time
lazy from ..training.recipe import Recipe, make_config
lazy from ._lessons import prepare_lessons, read_annotated, read_unlabelled
lazy from ._training_run import claim, run


def distill(
    model: ModelArgument,
    output: FolderOption,
    texts: Annotated[
        list[Path] | None, Argument(help="Unlabelled texts, in any form that extract reads.")
    ] = None,
    gold: Annotated[Path | None, Option(help="Annotations to learn from as well.")] = None,
    dev: Annotated[
        Path | None, Option(help="Annotations to check on; else a tenth of the data is held out.")
    ] = None,
    format: FormatOption = None,
    text_field: TextFieldOption = "text",
    lines: LinesOption = False,
    variants: Annotated[
        int | None,
        Option(min=0, max=100, help="New sentences to make of each; else up to 8, as needed."),
    ] = None,
    encoder: EncoderOption = None,
    steps: StepsOption = None,
    settings: SettingsOption = None,
    seed: SeedOption = 0,
    fast_cpu: OptimizeOption = True,
    overwrite: OverwriteOption = False,
    gpu_id: GpuOption = -1,
) -> None:
    """Train a small pipeline to imitate MODEL, and compare the two. Run it again to resume."""
    if not (texts or gold):
        raise TriplesError("give texts for the teacher to label, or --gold, or both")
    check_apart(output, Path(model), *filter(None, (gold, dev)), *(texts or ()))
    check_resumable(output, overwrite=overwrite)
    chosen, teacher = parse_settings(settings), Extractor(model, gpu_id)
    lang = teacher.nlp.lang or "xx"
    unlabelled = read_unlabelled(texts or [], text_field, by_line=lines)
    gold_docs, dev_docs = (read_annotated(lang, path, format) for path in (gold, dev))
    choices = teacher.identify(), unlabelled, len(gold_docs), variants, encoder, steps, chosen, seed
    claim(output, json.dumps(choices).encode(), gold_docs + dev_docs, overwrite=overwrite)
    prepared = prepare_lessons(
        teacher,
        unlabelled,
        gold=gold_docs,
        dev=dev_docs,
        folder=output / CHECKPOINTS,
        variants=variants,
        seed=seed,
    )
    config = make_config(
        Recipe(
            method="epre",
            train=prepared.train_source,
            dev=prepared.dev_source,
            sentences=prepared.sentences,
            has_relations=True,
            lang=lang,
            preset="fast",
            encoder=encoder,
            steps=steps,
            symmetric=sorted(label_set(teacher.nlp, "symmetric").intersection(prepared.relations)),
            cross_sentence=None,
            seed=seed,
            base=None,
            settings={"components.epre.soft_targets": True} | chosen,
        )
    )
    run(config, prepared, output, gpu_id, calibrate=prepared.is_held_out, int8=fast_cpu)
    title = "On dev" if prepared.is_held_out else "On train"
    print(f"\n{title:<9}{'F1':>14}{'ms per text on the CPU':>25}")
    with use_ops("numpy"):
        for role, name in (("teacher", model), ("student", str(output))):
            matching, f1, seconds = score_and_time(load_pipeline(name), prepared.dev)
            print(f"{role:<9}{f'{matching} {100 * f1:.1f}':>14}{1000 * seconds:>25.2f}")
