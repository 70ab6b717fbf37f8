"""Training batches of similar length, in which a long document counts passage by passage."""

import random
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from itertools import batched, chain
from operator import itemgetter

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..annotation.gold import align_gold, passage_example
from ..annotation.passages import Reading, split_passages
from ..annotation.storage import is_annotated
from ..encoder.model import find_encoders, split_pieces
from ..errors import Report

type Sized = tuple[int, Example]


class Document(Example):
    """An Example that can cut itself up for the pipeline that trains on it."""

    def __init__(self, nlp: Language, reference: Doc) -> None:
        super().__init__(nlp.tokenizer(reference.text), reference)
        self._nlp = nlp

    @cached_property
    def parts(self) -> list[Sized]:
        """What to train on, with lengths in wordpieces: by tokens, a fifth would be padding."""
        encoder = next(find_encoders(self._nlp), None)
        return [
            (len(split_pieces(encoder, part.predicted).owners) if encoder else len(part), part)
            for part in self._cut()
        ]

    def _cut(self) -> list[Example]:
        reading = _only_reading(self._nlp)
        if reading is None or (self.reference.cats and not is_annotated(self.reference)):
            return [self]
        passages = split_passages(self.predicted, reading)
        golds = align_gold(self, passages, Report())
        if len(passages) == 1 and golds[0].has_entities:
            return [self]
        return [
            passage_example(self.predicted, passage, gold)
            for passage, gold in zip(passages, golds, strict=True)
            if gold.has_entities
        ]


def _only_reading(nlp: Language) -> Reading | None:
    """How the pipeline reads, unless it has a component that may need the whole Doc."""
    encoders = list(find_encoders(nlp))
    readings = {
        getattr(pipe, "reading", None)
        for _, pipe in nlp.pipeline
        if getattr(pipe, "is_trainable", False)
        and getattr(pipe, "model", None) not in encoders
        and not getattr(pipe, "is_auxiliary", False)
    }
    return readings.pop() if len(readings) == 1 else None


@registry.batchers("spacy_triples.batch_by_length.v1")
def make_batcher(
    size: int = 12, max_pieces: int = 1024, pool: int = 40
) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """Batches of `size` passages, or fewer if they are long.

    pool: So many batches at a time are sorted by length, cut and shuffled.
    """
    return partial(_batches, size=size, max_pieces=max_pieces, pool=pool)


def _batches(
    examples: Iterable[Example], *, size: int, max_pieces: int, pool: int
) -> Iterator[list[Example]]:
    parts = (e.parts if isinstance(e, Document) else [(len(e), e)] for e in examples)
    for chunk in batched(chain.from_iterable(parts), size * pool, strict=False):
        batches: list[list[Example]] = []
        for length, example in sorted(chunk, key=itemgetter(0)):
            if not batches or len(batches[-1]) >= min(size, max_pieces // max(length, 1)):
                batches.append([])
            batches[-1].append(example)
        random.shuffle(batches)
        yield from batches
