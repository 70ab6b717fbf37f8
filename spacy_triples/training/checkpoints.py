"""The state of an unfinished training run, on disk."""

import json
import shutil
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from spacy.language import Language

from ..encoder.model import find_encoders, get_shim
from .optimizer import AdamW

_PROGRESS = "progress.json"


class Checkpoints:
    """Keeps the latest and the best step in a folder. A kill at any moment leaves it usable.

    step: The last step that was saved, or -1.
    scores: The dev score of each evaluated step up to there.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.step = -1
        self.scores: dict[int, float] = {}
        if (folder / _PROGRESS).exists():
            progress = json.loads((folder / _PROGRESS).read_bytes())
            self.step, self.scores = progress["step"], dict(progress["scores"])

    @property
    def best(self) -> Path:
        """The pipeline with the highest dev score; of equals, the latest."""
        return self._of(max(self.scores, key=lambda step: (self.scores[step], step))) / "pipeline"

    def save(self, nlp: Language, optimizer: AdamW, step: int, score: float | None) -> None:
        """Add a step, and delete those that are neither the latest nor the best."""
        self.step = step
        if score is not None:
            self.scores[step] = score
        self._of(step).mkdir(parents=True, exist_ok=True)
        nlp.to_disk(self._of(step) / "pipeline")
        state = optimizer.dump_state() | {"random": torch.get_rng_state()}
        save_file(state, self._of(step) / "optimizer.safetensors")
        partial = self._folder / f"{_PROGRESS}.partial"
        partial.write_text(json.dumps({"step": step, "scores": list(self.scores.items())}))
        partial.replace(self._folder / _PROGRESS)
        for old in set(self._folder.glob("step-*")) - {self._of(step), self.best.parent}:
            shutil.rmtree(old)

    def clear(self) -> None:
        """Delete all steps. Other files in the folder stay."""
        (self._folder / _PROGRESS).unlink(missing_ok=True)
        for old in self._folder.glob("step-*"):
            shutil.rmtree(old)

    def restore(self, nlp: Language, optimizer: AdamW) -> None:
        """Put an initialized pipeline and a new optimizer in the state of the latest step."""
        nlp.from_disk(self._of(self.step) / "pipeline")
        for encoder in find_encoders(nlp):
            get_shim(encoder).module.eval()
        for _, pipe in nlp.pipeline:
            if hasattr(pipe, "finish_update"):
                # With no gradients, this only introduces the weights to the optimizer.
                pipe.finish_update(optimizer)
        state = load_file(self._of(self.step) / "optimizer.safetensors")
        torch.set_rng_state(state.pop("random"))
        optimizer.load_state(state)

    def _of(self, step: int) -> Path:
        return self._folder / f"step-{step}"
