"""`spacy-triples optimize`."""

from pathlib import Path
from typing import Annotated

from typer import Option
lazy from spacy.language import Language
lazy from spacy.tokens import Doc
lazy from spacy.util import resolve_dot_names

from ..errors import TriplesError
from ._output import FolderOption, OverwriteOption, check_output_folder, save_pipeline
from ._shared import ModelArgument, read_data, say, say_thresholds
lazy from ..loading import load_pipeline
lazy from ..training import optimize as optimization
lazy from ..training.corpus import own_judge
lazy from ..training.thresholds import fit_thresholds


def optimize(
    model: ModelArgument,
    output: FolderOption,
    dev: Annotated[
        Path | None, Option(help="Annotations to check on; else the dev data of its training.")
    ] = None,
    max_loss: Annotated[
        float | None, Option(help="The most F1 points that int8 may cost.  [default: 0.5]")
    ] = None,
    thresholds: Annotated[
        bool, Option("--fit-thresholds", help="First calibrate scores and fit thresholds on dev.")
    ] = False,
    overwrite: OverwriteOption = False,
) -> None:
    """Make a trained pipeline fast on a CPU, and say what that cost in accuracy."""
    nlp = load_pipeline(model)
    optimization.require_encoders(nlp)
    docs = list(read_data(nlp, dev)) if dev else _own_dev(nlp)
    check_output_folder(output, overwrite=overwrite)
    if thresholds and not own_judge(nlp):
        say_thresholds(fit_thresholds(nlp, docs))
    limit = optimization.MAX_LOSS if max_loss is None else max_loss
    say(str(optimization.optimize(nlp, docs, max_loss=limit)))
    save_pipeline(nlp, output)
    say(f"Saved the pipeline in {output}")


def _own_dev(nlp: Language) -> list[Doc]:
    config = nlp.config.interpolate()
    path = config["paths"].get("dev")
    if not path or not Path(path).exists():
        raise TriplesError("the pipeline's own dev data is not here; give some with --dev")
    (corpus,) = resolve_dot_names(config, [config["training"]["dev_corpus"]])
    return [example.reference for example in corpus(nlp)]
