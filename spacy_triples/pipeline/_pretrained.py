"""Components that use models as they were published, on the encoder's fast path."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import srsly
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.training import Example

from ..batching import Ints
from ..decoding.table import Floats
from ..encoder.pretrained import Task
from ..encoder.shim import SMOOTHING, EncoderShim

_FILE = "models"


class PretrainedPipe(Pipe):
    """Fetches a model when it is first needed, and is saved with its weights."""

    _smoothing = SMOOTHING

    def __init__(self, name: str, models: Mapping[Task, str]) -> None:
        self.name, self._names = name, dict(models)
        self._shims = {
            task: EncoderShim(mixed_precision=True, frozen_layers=0, task=task) for task in models
        }

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Fetch the models."""
        for task in self._shims:
            self._shim(task)

    def optimize(self) -> None:
        """Make the models run as int8 on a CPU, with ranges from sample texts of ours."""
        for task in self._shims:
            self._shim(task).optimize("int8", self._samples(task), self._smoothing)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """The models, which are fetched now if they never were."""
        return srsly.msgpack_dumps({task: self._shim(task).to_bytes() for task in self._shims})

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        """Take the models that were saved."""
        saved: Any = srsly.msgpack_loads(data)
        for task in self._shims.keys() & saved.keys():
            self._shims[task].from_bytes(saved[task])
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Write a folder."""
        Path(path).mkdir(parents=True, exist_ok=True)
        Path(path, _FILE).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        """Read a folder."""
        return self.from_bytes(Path(path, _FILE).read_bytes())

    def _samples(self, task: Task) -> list[Ints]:
        """Typical windows."""
        raise NotImplementedError

    def _shim(self, task: Task) -> EncoderShim:
        if not self._shims[task].width:
            self._shims[task].load_pretrained(self._names[task], {})
        return self._shims[task]

    def _logits(self, task: Task, windows: Sequence[Ints]) -> list[Floats]:
        """(pieces, labels) for each window."""
        logits = self._shim(task).encode(windows, is_train=False).cpu().numpy()
        return np.split(logits, np.cumsum([len(window) for window in windows]))[:-1]
