"""`spacy-triples evaluate`."""

import json
from typing import Annotated

from typer import Option

from ..scoring.report import format_scores
from ..training import evaluate as evaluation
from ._shared import DataArgument, GpuOption, ModelArgument, load_pipeline, read_data


def evaluate(
    model: ModelArgument,
    data: DataArgument,
    as_json: Annotated[bool, Option("--json", help="Print JSON instead of a table.")] = False,
    gpu_id: GpuOption = -1,
) -> None:
    """Score a pipeline on annotations, from their raw text."""
    nlp = load_pipeline(model, gpu_id)
    scores = evaluation.evaluate(nlp, list(read_data(nlp, data)))
    print(json.dumps(scores, indent=2) if as_json else format_scores(scores))
