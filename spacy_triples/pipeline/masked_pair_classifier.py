"""The `masked_pair_classifier` component: the relation of each subject and object, or none."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched, permutations, product
from typing import Any, NamedTuple

import numpy as np
import torch
from spacy.tokens import Doc
from spacy.training import Example
from torch import Tensor
from torch.nn import functional

from ..annotation.gold import PassageGold, find_cells
from ..annotation.passages import WINDOWS, Passage, Reading, split_passages
from ..annotation.storage import OBJECTS, SUBJECTS, get_triples
from ..decoding.bio import Tagged
from ..decoding.pairing import gap
from ..decoding.table import Entity, Extraction, Fact, Floats
from ..encoder.model import encoders_of, widen_reading
from ..errors import Report, check_at_least
from ..layers.pair_classifier import PairClassifier
from ..models.head import Rows
from ..models.labels import seen_combinations
from ..models.masking import Masked, mask_pair
from ._extractor import TriplePipe
from ._head import Passages

MAX_PAIRS = 256
_PAIRS_AT_ONCE = 256
# The longest passage, and two mentions of that length.
_WHOLE_INPUT = Reading(cross_sentence=True, window=4 * WINDOWS[-1])


class Pair(NamedTuple):
    """Two mentions in a passage of the Doc of that index. Their labels are their types."""

    doc: int
    passage: Passage
    subject: Tagged
    object: Tagged


class MaskedPairClassifier(TriplePipe):
    """The second stage of CPIE's pipeline. docs/methods.md describes the settings."""

    def __init__(
        self,
        *arguments: Any,
        negatives: int,
        type_constraints: bool,
        margin: int | None,
        **settings: Any,
    ) -> None:
        super().__init__(*arguments, **settings)
        check_at_least(0, negatives=negatives, margin=margin or 0)
        self.negatives = negatives
        self.type_constraints = type_constraints
        self.margin = margin

    def predict(self, docs: Iterable[Doc]) -> list[Extraction]:
        """Extract from Docs without changing them."""
        docs, allowed = list(docs), self._allowed()
        pairs = (pair for at, doc in enumerate(docs) for pair in self._pairs(at, doc, allowed))
        candidates = []
        for (at, passage, *spans), probs in self.classify(docs, pairs):
            subject, object_ = (Entity(*passage.extent(*span[:2]), span.label) for span in spans)
            scores = probs * math.sqrt(spans[0].prob * spans[1].prob)
            if not self.negatives:
                # With no class for unrelated pairs, as in the paper, each gets its likeliest.
                scores = (probs == probs.max()).astype(np.float32)
            for relation in np.flatnonzero(allowed[subject.type, object_.type]).tolist():
                candidates.append((at, Fact(subject, relation, object_), float(scores[relation])))
        return self._keep_likely(len(docs), candidates)

    def classify(self, docs: list[Doc], pairs: Iterable[Pair]) -> Iterator[tuple[Pair, Floats]]:
        """Each pair with the probability of each relation, in no particular order."""
        for chunk in batched(pairs, _PAIRS_AT_ONCE, strict=False):
            yield from self._classify_chunk(docs, chunk)

    def _classify_chunk(
        self, docs: list[Doc], pairs: Sequence[Pair]
    ) -> Iterator[tuple[Pair, Floats]]:
        inputs = self._mask(docs, pairs)

        def run(module: PairClassifier, rows: Rows) -> Iterable[tuple[Pair, Floats]]:
            logits = self._logits(module, rows, inputs)
            probs = logits.sigmoid() if self.negatives else logits.softmax(dim=1)
            return zip([pairs[at] for at in rows.members], probs.cpu().numpy(), strict=True)

        for batch in self._predict(*self._as_docs(inputs), run):
            yield from batch

    def _pairs(self, at: int, doc: Doc, allowed: np.ndarray) -> Iterator[Pair]:
        passages = split_passages(doc, self.reading)
        roles: dict[int, tuple[list[Tagged], ...]] = defaultdict(lambda: ([], []))
        for role, key in enumerate((SUBJECTS, OBJECTS)):
            spans = self._earlier_spans(doc, key, self.entity_labels)
            found = find_cells((span for span, _, _ in spans), passages)
            for (_, type_, prob), cells in zip(spans, found, strict=True):
                for index, cell in cells.items():
                    roles[index][role].append(Tagged(*cell, type_, prob))
        can_join = allowed.any(axis=2)
        for index, (subjects, objects) in roles.items():
            fitting = (
                (a, b)
                for a, b in product(subjects, objects)
                if a[:2] != b[:2] and can_join[a.label, b.label]
            )
            for pair in heapq.nsmallest(MAX_PAIRS, fitting, key=gap):
                yield Pair(at, passages[index], *pair)

    def _allowed(self) -> np.ndarray:
        return seen_combinations(self.label_data)[0] | (not self.type_constraints)

    def _mask(self, docs: list[Doc], pairs: Sequence[Pair]) -> list[Masked]:
        types, inputs = self.entity_labels, []
        for at, passage, subject, object_ in pairs:
            words = [docs[at][index].text for index in passage.tokens.tolist()]
            inputs.append(mask_pair(words, subject, object_, types, self.margin))
        return inputs

    def _as_docs(self, inputs: list[Masked]) -> tuple[list[Doc], Passages]:
        """The encoder reads the mentions too, and the BiLSTM only the masked passage."""
        docs = [Doc(self.vocab, words=masked.words) for masked in inputs]
        return docs, [(at, Passage(np.arange(masked.length))) for at, masked in enumerate(inputs)]

    def _sizes(self) -> dict[str, int]:
        return {"classes": len(self.labels) + bool(self.negatives)}

    def _start(self, examples: Sequence[Example]) -> None:
        for encoder in encoders_of(self.model):
            widen_reading(encoder, _WHOLE_INPUT)
        super()._start(examples)
        report, triples = Report(), (t for e in examples for t in get_triples(e.reference))
        loops = sum(triple.subject == triple.object for triple in triples)
        report.note("triples whose subject is their object, so cannot be learnt", loops)
        self._warn(report)

    def _logits(self, module: PairClassifier, rows: Rows, inputs: Sequence[Masked]) -> Tensor:
        """Each relation is weighed against "no relation" alone, so a pair can have several."""
        places = rows.ints([inputs[at].places for at in rows.members])
        logits = module(rows.vectors, rows.mask, places)
        return logits[:, :-1] - logits[:, -1:] if self.negatives else logits

    def _learn(self, docs: list[Doc], passages: Passages, golds: list[PassageGold]) -> float:
        pairs, stated, can_join = [], [], self._allowed().any(axis=2)
        for (at, passage), gold in zip(passages, golds, strict=True):
            for pair, relations in self._lessons(gold, can_join).items():
                pairs.append(Pair(at, passage, *pair))
                stated.append([label in relations for label in self.labels])
        if not pairs:
            return 0.0
        inputs = self._mask(docs, pairs)

        def loss(module: PairClassifier, rows: Rows) -> Tensor:
            logits = self._logits(module, rows, inputs)
            targets = rows.ints(stated)[rows.members].float()
            if self.negatives:
                return functional.binary_cross_entropy_with_logits(logits, targets, reduction="sum")
            shares = functional.normalize(targets, p=1)
            return functional.cross_entropy(logits, shares, reduction="sum")

        return self._minimize(*self._as_docs(inputs), loss)

    def _lessons(
        self, gold: PassageGold, can_join: np.ndarray
    ) -> dict[tuple[Tagged, Tagged], set[str]]:
        """The related pairs of a passage and a sample of the others, each with its relations."""
        spans = {cell: Tagged(*cell, self.entity_labels.index(t)) for cell, t in gold.entities}
        lessons: dict[tuple[Tagged, Tagged], set[str]] = defaultdict(set)
        for subject, relation, object_, _ in gold.triples:
            lessons[spans[subject], spans[object_]].add(relation)
            if relation in self.symmetric:
                lessons[spans[object_], spans[subject]].add(relation)
        others = [
            (a, b)
            for a, b in permutations(spans.values(), 2)
            if gold.has_triples and can_join[a.label, b.label] and (a, b) not in lessons
        ]
        # torch's generator, because a checkpoint restores that one.
        drawn = torch.randperm(len(others))[: self.negatives].tolist()
        return lessons | {others[at]: set() for at in drawn}
