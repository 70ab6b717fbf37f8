"""A progress bar and a line per evaluation, on standard error."""

import sys
from collections.abc import Callable
from typing import IO, Any

from spacy.language import Language
from spacy.util import registry
from tqdm import tqdm

type Hooks = tuple[Callable[[dict[str, Any] | None], None], Callable[[], None]]


@registry.loggers("spacy_triples.ProgressLogger.v1")
def make_logger() -> Callable[..., Hooks]:
    """A training logger whose bar spans the whole run."""
    return _start


def _start(nlp: Language, stdout: IO[str] = sys.stdout, stderr: IO[str] = sys.stderr) -> Hooks:
    training = nlp.config.interpolate()["training"]
    shown = [name for name, weight in training["score_weights"].items() if weight is not None]
    # spaCy counts steps from 0 to max_steps inclusive.
    total = training["max_steps"] + 1 if training["max_steps"] else None
    bar = tqdm(total=total, desc="Training", unit="step", file=stderr, disable=None, leave=False)

    def log_step(info: dict[str, Any] | None) -> None:
        bar.update()
        if info is None or not info["step"]:
            return
        scores = "  ".join(
            f"{name.removeprefix('triples_')} {100 * info['other_scores'][name]:.1f}"
            for name in shown
            if name.endswith(("_f", "_accuracy")) and info["other_scores"].get(name) is not None
        )
        loss = sum(loss for name, loss in info["losses"].items() if name != "transformer")
        line = f"step {info['step']:>5}  {info['seconds']:>5} s  loss {loss:7.1f}  dev {scores}"
        bar.write(line, file=stderr)

    return log_step, bar.close
