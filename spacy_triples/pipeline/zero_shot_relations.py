"""The `zero_shot_relations` component: whether a sentence entails a relation's description."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import batched
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.training.iob_utils import iob_to_biluo, tags_to_entities

from ..annotation.gold import find_cells
from ..annotation.passages import Reading, split_passages
from ..annotation.storage import ENTITIES, add_entities, get_span_group, replace_triples
from ..annotation.triple import Triple
from ..batching import Ints
from ..encoder.pretrained import Task
from ..errors import TriplesError
from ..openie.confidence import shipped
from ..openie.descriptions import Description, read_descriptions
from ..scoring.triples import make_triples_scorer
from ._extractor import check_threshold
from ._pretrained import PretrainedPipe
from ._untrained import require

# Of entities between the two of a pair.
MAX_BETWEEN = 3
_CLAIMS_AT_ONCE = 512


class Claim(NamedTuple):
    """A sentence, and a triple that it might state."""

    sentence: str
    subject: Span
    description: Description
    object: Span


class ZeroShotRelations(PretrainedPipe):
    """docs/zero-shot.md describes the settings."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        relations: Mapping[str, str | list[str]],
        *,
        threshold: float,
        symmetric: Sequence[str],
        model: str,
        entity_model: str | None,
    ) -> None:
        models: dict[Task, str] = {"entailment": model}
        super().__init__(name, models | ({"entities": entity_model} if entity_model else {}))
        check_threshold(threshold)
        self.threshold, self.symmetric = threshold, tuple(symmetric)
        self._descriptions, self._tokenizer = read_descriptions(relations), nlp.tokenizer
        if unknown := set(symmetric).difference(relations):
            raise TriplesError(f"{sorted(unknown)} are symmetric, but not among {list(relations)}")

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Annotate Docs in batches."""
        for docs in batched(stream, batch_size, strict=False):
            self._find_entities([d for d in docs if not (ENTITIES in d.spans or _has_ents(d))])
            best: dict[int, dict[Any, Triple]] = defaultdict(dict)
            claims = (claim for doc in docs for claim in self._claims(doc))
            for chunk in batched(claims, _CLAIMS_AT_ONCE, strict=False):
                for claim, prob in zip(chunk, self._entailment(chunk), strict=True):
                    if prob >= self.threshold:
                        self._keep(best[id(claim.subject.doc)], claim, prob)
            for doc in docs:
                replace_triples(doc, self.name, best[id(doc)].values())
                yield doc

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """For `spacy evaluate`."""
        return make_triples_scorer(self.name)(examples, source=self.name, symmetric=self.symmetric)

    def _keep(self, best: dict[Any, Triple], claim: Claim, prob: float) -> None:
        """Of a relation's two directions, only the likelier."""
        relation, pair = claim.description.relation, (claim.subject, claim.object)
        subject, object_ = sorted(pair) if relation in self.symmetric else pair
        key = relation, frozenset((span.start, span.end) for span in pair)
        if key not in best or best[key].score < prob:
            best[key] = Triple(subject, relation, object_, round(prob, 4), self.name)

    def _find_entities(self, docs: list[Doc]) -> None:
        for doc in docs if "entities" not in self._names else ():
            require(doc, self.name, "ENT_IOB")
        if not docs or "entities" not in self._names:
            return
        shim = self._shim("entities")
        pieces = [shim.splitter(doc, Reading()) for doc in docs]
        logits = iter(self._logits("entities", [w for own in pieces for w in own.windows]))
        for doc, own in zip(docs, pieces, strict=True):
            rows = np.concatenate([next(logits) for _ in own.windows])
            tokens, firsts = np.unique(own.owners, return_index=True)
            tags = np.full(len(doc), "O", dtype=object)
            tags[tokens[1:]] = np.array(shim.labels)[rows[firsts[1:]].argmax(axis=1)]
            add_entities(doc, _spans(doc, tags.tolist()))

    def _claims(self, doc: Doc) -> Iterator[Claim]:
        passages, inside = split_passages(doc, Reading()), defaultdict(list)
        entities = sorted(get_span_group(doc, ENTITIES) if ENTITIES in doc.spans else doc.ents)
        for entity, cells in zip(entities, find_cells(entities, passages), strict=True):
            for index in cells:
                inside[index].append(entity)
        for index, own in inside.items():
            sentence = " ".join(doc[slice(*passages[index].extent())].text.split())
            yield from (
                Claim(sentence, subject, description, object_)
                for at, first in enumerate(own)
                for second in own[at + 1 : at + 2 + MAX_BETWEEN]
                for subject, object_ in ((first, second), (second, first))
                for description in self._descriptions
                if description.fits(subject, object_)
            )

    def _entailment(self, claims: Sequence[Claim]) -> list[float]:
        labels = [label.lower() for label in self._shim("entailment").labels]
        if "entailment" not in labels:
            raise TriplesError(f"the model gives {labels}, not entailment; name an NLI model")
        texts = [(c.sentence, c.description.fill(c.subject, c.object)) for c in claims]
        distinct = list(dict.fromkeys(texts))
        logits = np.array([own[0] for own in self._logits("entailment", self._windows(distinct))])
        entailed = logits[:, labels.index("entailment")]
        probs = np.exp(entailed - np.logaddexp.reduce(logits, axis=1)).tolist()
        return list(map(dict(zip(distinct, probs, strict=True)).__getitem__, texts))

    def _windows(self, texts: Iterable[tuple[str, str]]) -> list[Ints]:
        splitter, windows = self._shim("entailment").splitter, []
        for pair in texts:
            sentence, claim = (splitter.tokenizer.encode(t, add_special_tokens=False) for t in pair)
            kept = claim.ids[: splitter.max_pieces // 4]
            room = splitter.max_pieces - len(splitter.join([], kept)[0])
            windows.append(splitter.join(sentence.ids[:room], kept)[0])
        return windows

    def _samples(self, task: Task) -> list[Ints]:
        docs = [self._tokenizer(text) for _, text in shipped("samples")]
        if task == "entities":
            return [w for doc in docs for w in self._shim(task).splitter(doc, Reading()).windows]
        sentences = [
            doc[slice(*p.extent())] for doc in docs for p in split_passages(doc, Reading())
        ]
        return self._windows(
            (own.text, self._descriptions[at % len(self._descriptions)].fill(own[:2], own[-3:-1]))
            for at, own in enumerate(sentences)
        )


def _has_ents(doc: Doc) -> bool:
    return len(doc) > 0 and doc.has_annotation("ENT_IOB")


def _spans(doc: Doc, tags: list[str]) -> list[Span]:
    return [Span(doc, a, b + 1, label) for label, a, b in tags_to_entities(iob_to_biluo(tags))]
