"""An epoch of training, beside the same config with spaCy's stock parts."""

from collections.abc import Callable
from itertools import islice
from typing import Any

from spacy.training import Example
from spacy.training.initialize import init_nlp
from spacy.util import registry, resolve_dot_names
from thinc.api import Config

from .timing import Subject, in_turns, report


def training(subject: Subject) -> None:
    """Each starts from the pretrained encoder. Neither is evaluated or saved."""
    ours = subject.nlp.config.copy()
    for name in ("train", "dev"):
        ours["paths"][name] = str(subject.data)
        ours["corpora"][name] |= {"part": "all", "format": None}
    stock = ours.copy()
    stock["components"]["transformer"]["model"]["mixed_precision"] = False
    settings = stock["training"]
    rate, size = settings["optimizer"]["learn_rate"], settings["batcher"]["size"]
    settings["optimizer"] = {"@optimizers": "Adam.v1", "learn_rate": rate}
    settings["batcher"] = {"@batchers": "spacy.batch_by_sequence.v1", "size": size}
    count = len(subject.texts)
    jobs = {"stock float32, Adam, batcher": _epoch(stock, count), "ours": _epoch(ours, count)}
    times = in_turns(jobs, subject.rounds)
    for name, seconds in times.items():
        ratio = f"{next(iter(times.values())) / seconds:.2f} x"
        report(name, 1000 * seconds / count, "ms per text", ratio)


def _epoch(config: Config, count: int) -> Callable[[], None]:
    nlp = init_nlp(config)
    filled = nlp.config.interpolate()
    (corpus,) = resolve_dot_names(filled, [filled["training"]["train_corpus"]])
    parts: Any = registry.resolve(
        {key: filled["training"][key] for key in ("optimizer", "batcher")}
    )
    examples = list(islice(corpus(nlp), count))

    def run(examples: list[Example] = examples) -> None:
        for batch in parts["batcher"](examples):
            nlp.update(batch, drop=filled["training"]["dropout"], sgd=parts["optimizer"])
            parts["optimizer"].step_schedules()

    run(examples[:2])
    return run
