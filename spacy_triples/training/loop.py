"""spaCy's training loop, made to resume."""

import sys
import time
from pathlib import Path
from typing import Any

from spacy.schemas import ConfigSchemaTraining
from spacy.training.initialize import init_nlp
from spacy.training.loop import (
    create_evaluation_callback,
    create_train_batches,
    train_while_improving,
    update_meta,
)
from spacy.util import registry, resolve_dot_names
from thinc.api import Config, fix_random_seed

from .checkpoints import Checkpoints

_SECONDS_BETWEEN_SAVES = 120
_LOOP_SETTINGS = (
    "dropout", "accumulate_gradient", "patience", "max_steps", "eval_frequency",
    "annotating_components", "before_update",
)  # fmt: skip


def run_training(config: Config, folder: Path, *, gpu_id: int) -> Path:
    """Train as `spacy train` does, and return the folder of the best pipeline.

    folder: For checkpoints. If it has some of this config, training goes on from the latest.
    """
    nlp = init_nlp(config, use_gpu=gpu_id)
    filled = nlp.config.interpolate()
    fix_random_seed(filled["training"]["seed"])
    schema: Any = ConfigSchemaTraining
    settings = registry.resolve(filled["training"], schema=schema)
    train, dev = resolve_dot_names(filled, [settings["train_corpus"], settings["dev_corpus"]])
    optimizer, checkpoints = settings["optimizer"], Checkpoints(folder)
    done, earlier_scores = checkpoints.step, list(checkpoints.scores.values())
    if done >= 0:
        print(f"Resuming after step {done:,}", file=sys.stderr)
        checkpoints.restore(nlp, optimizer)
    # The steps that are done run again with empty batches and their saved scores, which brings
    # the order of the data, the rates and the patience to where they were.
    batches = create_train_batches(nlp, train, settings["batcher"], settings["max_epochs"])
    evaluate = create_evaluation_callback(nlp, dev, settings["score_weights"])
    steps = train_while_improving(
        nlp,
        optimizer,
        ((epoch, batch if at > done else []) for at, (epoch, batch) in enumerate(batches)),
        lambda: (earlier_scores.pop(0), {}) if earlier_scores else evaluate(),
        exclude=settings["frozen_components"],
        **{name: settings[name] for name in _LOOP_SETTINGS},
    )
    log_step, close_log = settings["logger"](nlp, sys.stderr, sys.stderr)
    saved_at = time.monotonic()
    try:
        for _, info, is_best in steps:
            is_evaluated = info["step"] > done and is_best is not None
            if is_evaluated:
                update_meta(settings, nlp, info)
            is_due = info["step"] > done and time.monotonic() - saved_at > _SECONDS_BETWEEN_SAVES
            if is_evaluated or is_due:
                checkpoints.save(nlp, optimizer, info["step"], info["score"])
                saved_at = time.monotonic()
            log_step(info if is_evaluated else None)
    finally:
        close_log()
    return checkpoints.best
