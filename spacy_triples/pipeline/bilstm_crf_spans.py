"""The `bilstm_crf_spans` component: entities, each with its type and its role in triples."""

from collections.abc import Iterable, Iterator, Sequence

from spacy.tokens import Doc, Span
from spacy.training import Example
from torch import Tensor

from ..annotation.gold import Cell, PassageGold
from ..annotation.storage import OBJECTS, SUBJECTS, add_entities, set_scored_spans
from ..batching import Ints
from ..decoding.bio import Tagged, encode_spans
from ..decoding.pairing import with_roles
from ..errors import Report
from ..layers.taggers import SpanTagger
from ..models.head import Rows
from ._head import Passages
from ._tagging import OVERLAPPING, in_docs, tag_loss, tag_passages
from ._trainable import PassagePipe

# An entity's type, whether it is a subject, and whether it is an object.
type Kind = tuple[str, bool, bool]


class BilstmCrfSpans(PassagePipe):
    """The first stage of CPIE's pipeline. docs/methods.md describes the settings."""

    @property
    def kinds(self) -> list[Kind]:
        """What its tags stand for: the combinations that its training data had."""
        return [tuple(kind) for kind in self.cfg["kinds"]]

    def predict(self, docs: Iterable[Doc]) -> list[list[Tagged]]:
        """The spans of each Doc, counted in its tokens, without changing it."""
        docs = list(docs)
        placed = self._passages(docs)

        return in_docs(len(docs), placed, self._predict(docs, placed, tag_passages))

    def set_annotations(self, docs: Iterable[Doc], found: Iterable[list[Tagged]]) -> None:
        """Add the entities, and replace the groups of subjects and objects."""
        kinds = self.kinds
        for doc, tagged in zip(docs, found, strict=True):
            spans = {t: Span(doc, t.first, t.last + 1, kinds[t.label][0]) for t in tagged}
            add_entities(doc, spans.values())
            for role, key in enumerate((SUBJECTS, OBJECTS), start=1):
                scored = [(span, t.prob) for t, span in spans.items() if kinds[t.label][role]]
                set_scored_spans(doc, key, scored)

    def _sizes(self) -> dict[str, int]:
        return {"labels": len(self.kinds)}

    def _start(self, examples: Sequence[Example]) -> None:
        passages, golds = self._align(examples)
        kinds = {kind for gold in golds for _, kind in self._gold_kinds(gold)}
        self.cfg["kinds"] = list(map(list, sorted(kinds)))
        self._gold_tags(passages, golds)
        super()._start(examples)

    def _learn(self, docs: list[Doc], passages: Passages, golds: list[PassageGold]) -> float:
        # Without triples, the roles of a passage's entities are unknown.
        known = [passage for passage, gold in zip(passages, golds, strict=True) if gold.has_triples]
        tags = self._gold_tags(known, [gold for gold in golds if gold.has_triples])

        def loss(module: SpanTagger, rows: Rows) -> Tensor:
            return tag_loss(module.chain, module(rows.vectors, rows.mask), rows, tags)

        return self._minimize(docs, known, loss)

    def _gold_kinds(self, gold: PassageGold) -> Iterator[tuple[Cell, Kind]]:
        triples = list(with_roles(gold.triples, self.symmetric))
        subjects, objects = {cell for cell, _, _ in triples}, {cell for _, _, cell in triples}
        return ((cell, (type_, cell in subjects, cell in objects)) for cell, type_ in gold.entities)

    def _gold_tags(self, passages: Passages, golds: list[PassageGold]) -> list[Ints]:
        labels = {kind: at for at, kind in enumerate(self.kinds)}
        tags, report = [], Report()
        for (_, passage), gold in zip(passages, golds, strict=True):
            kinds = list(self._gold_kinds(gold))
            spans = [Tagged(*cell, labels[kind]) for cell, kind in kinds if kind in labels]
            own, lost = encode_spans(spans, len(passage.tokens))
            report.note(OVERLAPPING, lost)
            report.note("entities in a role that their type never had", len(kinds) - len(spans))
            tags.append(own)
        self._warn(report)
        return tags
