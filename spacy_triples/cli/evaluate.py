"""`spacy-triples evaluate`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option
lazy import spacy

from ..errors import Report, TriplesError
from ._output import check_apart
from ._shared import (
    DataArgument,
    FormatOption,
    GpuOption,
    SymmetricOption,
    ThresholdOption,
    blank_pipeline,
    read_data,
    say,
    say_report,
)
lazy from ..formats.files import replacing
lazy from ..loading import CHECKPOINTS, load_pipeline
lazy from ..scoring.assessment import assess_triples
lazy from ..scoring.matching import compare, foreign_types
lazy from ..scoring.mistakes import describe_mistakes
lazy from ..scoring.predictions import pair_predictions
lazy from ..training.corpus import own_judge
lazy from ..training.evaluate import annotated, assess


def evaluate(
    model: Annotated[
        str, Argument(help="A pipeline, or a file of predictions in any format of annotations.")
    ],
    data: DataArgument,
    as_json: Annotated[bool, Option("--json", help="Print JSON instead of a table.")] = False,
    errors: Annotated[
        Path | None, Option(help="A text file for every missed and every wrong triple.")
    ] = None,
    format: FormatOption = None,
    symmetric: SymmetricOption = None,
    threshold: ThresholdOption = None,
    gpu_id: GpuOption = -1,
) -> None:
    """Score a pipeline on the raw text of annotations, or score another tool's predictions."""
    if (data / "vocab").is_dir() and _is_pipeline(data):
        raise TriplesError(f"{data} is a pipeline; it comes first, and then the annotations")
    if errors:
        check_apart(errors, data, Path(model))
    if _is_predictions(model):
        if threshold is not None:
            raise TriplesError(f"--threshold needs a pipeline, but {model} holds predictions")
        nlp, report = blank_pipeline("xx"), Report()
        gold = annotated(list(read_data(nlp, data, format)))
        examples = pair_predictions(nlp, read_data(nlp, Path(model)), gold, report)
        say_report(report)
        assessment = assess_triples(compare(examples, symmetric=symmetric or ()))
    else:
        nlp = load_pipeline(model, gpu_id, threshold)
        if errors and own_judge(nlp):
            raise TriplesError(f"--errors needs triples of fixed relations; drop it for {model}")
        assessment = assess(nlp, list(read_data(nlp, data, format)), symmetric or ())
    scores = assessment.scores
    if assessment.comparisons:
        for label in set(symmetric or ()) - scores["per_relation"].keys():
            say(f"No triple has --symmetric {label}; the relations are {[*scores['per_relation']]}")
    if assessment.comparisons and (foreign := foreign_types(assessment.comparisons)):
        say(
            f"The gold has no entity of the types {', '.join(foreign)}, so strict counts those as "
            f"wrong; if it has them under other names, read boundaries"
        )
    print(json.dumps(scores, indent=2, ensure_ascii=False) if as_json else assessment.format())
    if errors:
        with replacing(errors) as partial, partial.open("w", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in describe_mistakes(assessment.comparisons))
        say(f"Wrote {errors}")


def _is_pipeline(path: Path) -> bool:
    return any((path / name).exists() for name in ("config.cfg", "model-best", CHECKPOINTS))


def _is_predictions(model: str) -> bool:
    path = Path(model)
    return path.exists() and not _is_pipeline(path) and not spacy.util.is_package(model)
