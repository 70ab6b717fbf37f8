"""The `auxiliary_tasks` component: heads that train the shared encoder, and predict nothing."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..annotation.passages import Passage
from ..batching import pad
from ..decoding.bio import Tagged, encode_spans
from ..layers.temporal import AuxiliaryHeads
from ..models.head import Rows
from ..training.auxiliary import auxiliary_target
from ._head import HeadPipe


class AuxiliaryTasks(HeadPipe):
    """Learns from the examples that `spacy_triples.WithAuxiliary.v1` adds to a corpus."""

    is_auxiliary = True

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Take the labels from the data, and create the weights."""
        targets = list(map(auxiliary_target, get_examples()))
        classes = {target for task, target in targets if task == "entailment"}
        types = {span[2] for task, target in targets if task == "ner" for span in target}
        self.cfg |= {"classes": sorted(classes), "types": sorted(types)}
        self._build(classes=len(classes), types=len(types))

    def predict(self, docs: Iterable[Doc]) -> None:
        """Nothing."""

    def set_annotations(self, docs: Iterable[Doc], scores: None) -> None:
        """Nothing."""

    def _update(self, docs: list[Doc], examples: list[Example]) -> float:
        lessons = [
            (at, task, self._encode(task, target, len(docs[at])))
            for at, (task, target) in enumerate(map(auxiliary_target, examples))
            if task
        ]

        def loss(module: AuxiliaryHeads, rows: Rows) -> torch.Tensor:
            by_task = defaultdict(dict)  # type: ignore[var-annotated]
            for row, member in enumerate(rows.members):
                by_task[lessons[member][1]][row] = lessons[member][2]
            total = rows.vectors.new_zeros(())
            for task, own in by_task.items():
                listed = list(own.values())
                targets = torch.as_tensor(pad(listed)[0] if task == "ner" else listed)
                part = list(own), slice(targets.shape[1] if task == "ner" else None)
                vectors, mask = rows.vectors[part], rows.mask[part]
                total = total + module.loss(task, vectors, mask, targets.to(mask.device))
            return total

        passages = [(at, Passage(np.arange(len(docs[at])))) for at, _, _ in lessons]
        return self._minimize(docs, passages, loss)

    def _encode(self, task: str, target: Any, length: int) -> Any:
        if task == "ner":
            spans = (Tagged(a, b, self.cfg["types"].index(label)) for a, b, label in target)
            return encode_spans(spans, length)[0]
        return self.cfg["classes"].index(target) if task == "entailment" else float(target)
