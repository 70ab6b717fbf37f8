"""The `bio_pair_tagger` component: the subjects and objects of each relation that a passage has."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc
from spacy.training import Example
from torch import Tensor
from torch.nn import functional

from ..annotation.gold import PassageGold, find_cells
from ..annotation.passages import Passage, split_passages
from ..annotation.storage import RELATIONS
from ..decoding.bio import Tagged
from ..decoding.pairing import Pairing, pair_up, role_tags
from ..decoding.table import Entity, Extraction, Fact, Floats
from ..errors import Report, check_at_least
from ..layers.taggers import PairTagger
from ..models.head import Rows
from ..models.labels import seen_combinations
from ._extractor import TriplePipe
from ._head import Passages
from ._tagging import OVERLAPPING, read_spans, tag_loss


class BioPairTagger(TriplePipe):
    """The second stage of the pair tagger. docs/methods.md describes the settings."""

    def __init__(self, *arguments: Any, pairing: Pairing, negatives: int, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        check_at_least(0, negatives=negatives)
        self.pairing = pairing
        self.negatives = negatives

    def predict(self, docs: Iterable[Doc]) -> list[Extraction]:
        """Extract from Docs without changing them."""
        docs = list(docs)
        asked = [
            (at, *question) for at, doc in enumerate(docs) for question in self._questions(doc)
        ]

        def tag(module: PairTagger, rows: Rows) -> Iterable[tuple[int, dict[Tagged, Floats]]]:
            relations = rows.ints([asked[at][2] for at in rows.members])
            emissions = module(rows.vectors, rows.mask, relations)
            found = read_spans(module.chain, emissions, rows)
            places = [(row, *span[:2]) for row, spans in enumerate(found) for span in spans]
            logits = module.type_logits(rows.vectors, rows.ints(places).view(-1, 3))
            unread = iter(logits.cpu().numpy())
            typed = [{span: next(unread) for span in spans} for spans in found]
            return zip(rows.members, typed, strict=True)

        allowed, _ = seen_combinations(self.label_data)
        candidates = []
        for batch in self._predict(docs, [(at, passage) for at, passage, _, _ in asked], tag):
            for index, typed in batch:
                at, passage, relation, prob = asked[index]
                for subject, object_, sure in self._pairs(passage, typed, allowed[..., relation]):
                    candidates.append((at, Fact(subject, relation, object_), prob * sure))
        return self._keep_likely(len(docs), candidates)

    def _questions(self, doc: Doc) -> Iterator[tuple[Passage, int, float]]:
        """A relation's span asks the passages whose middles it covers, or else those it is in."""
        passages = split_passages(doc, self.reading)
        middles = [passage.tokens[len(passage.tokens) // 2] for passage in passages]
        probs: dict[tuple[int, int], float] = defaultdict(float)
        for span, relation, prob in self._earlier_spans(doc, RELATIONS, self.labels):
            covered = range(bisect_left(middles, span.start), bisect_left(middles, span.end))
            for index in covered or find_cells([span[:1]], passages)[0]:
                probs[index, relation] = max(prob, probs[index, relation])
        return ((passages[index], relation, prob) for (index, relation), prob in probs.items())

    def _pairs(
        self, passage: Passage, type_logits: dict[Tagged, Floats], allowed: np.ndarray
    ) -> Iterator[tuple[Entity, Entity, float]]:
        """allowed: (types, types). Each pair gets the likeliest types that the relation joins."""
        for pair in pair_up(list(type_logits), self.pairing):
            # Only now, or the partner of a span at a cut would be paired with another.
            if not all(passage.holds_whole(span.first, span.last) for span in pair):
                continue
            both = np.where(allowed, np.add.outer(*(type_logits[span] for span in pair)), -np.inf)
            subject, object_ = (
                Entity(*passage.extent(span.first, span.last), type_)
                for span, type_ in zip(pair, divmod(int(both.argmax()), len(both)), strict=True)
            )
            yield subject, object_, math.sqrt(pair[0].prob * pair[1].prob)

    def _sizes(self) -> dict[str, int]:
        return {"types": len(self.entity_labels), "relations": len(self.labels)}

    def _start(self, examples: Sequence[Example]) -> None:
        super()._start(examples)
        report = Report()
        for (_, passage), gold in zip(*self._align(examples), strict=True):
            _, lost = role_tags(gold.triples, len(passage.tokens), self.symmetric)
            report.note(OVERLAPPING, lost)
        self._warn(report)

    def _learn(self, docs: list[Doc], passages: Passages, golds: list[PassageGold]) -> float:
        asked, relations, tags, typed = [], [], [], []
        labels, types = self.labels, self.entity_labels
        for (at, passage), gold in zip(passages, golds, strict=True):
            stated, _ = role_tags(gold.triples, len(passage.tokens), self.symmetric)
            absent = dict.fromkeys(self._absent(gold), np.zeros_like(passage.tokens))
            entities = [(*cell, types.index(label)) for cell, label in gold.entities]
            for relation, own in (stated | absent).items():
                asked.append((at, passage))
                relations.append(labels.index(relation))
                tags.append(own)
                typed.append(entities)
                entities = []

        def loss(module: PairTagger, rows: Rows) -> Tensor:
            emissions = module(rows.vectors, rows.mask, rows.ints(relations)[rows.members])
            listed = [(row, *entity) for row, at in enumerate(rows.members) for entity in typed[at]]
            spans = rows.ints(listed).view(-1, 4)
            logits = module.type_logits(rows.vectors, spans[:, :3])
            type_loss = functional.cross_entropy(logits, spans[:, 3], reduction="sum")
            return tag_loss(module.chain, emissions, rows, tags) + type_loss

        return self._minimize(docs, asked, loss)

    def _absent(self, gold: PassageGold) -> list[str]:
        """Some relations that the first stage might give by mistake, mostly of fitting types."""
        if not gold.has_triples:
            return []
        types, stated = {label for _, label in gold.entities}, {t[1] for t in gold.triples}
        fitting = {r for a, r, b in self.label_data["signatures"] if a in types and b in types}
        absent = [relation for relation in self.labels if relation not in stated]
        # torch's generator, because a checkpoint restores that one.
        chances = torch.rand(len(absent)) * torch.tensor([1.0 + (r in fitting) for r in absent])
        return [absent[at] for at in chances.argsort(descending=True)[: self.negatives].tolist()]
