"""Training batches of similar length."""

import random
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import batched

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from ..encoder.model import find_encoders, get_shim, split_pieces

_PIECES = "spacy_triples.pieces"


@registry.batchers("spacy_triples.batch_by_length.v1")
def make_batcher(
    size: int = 12, pool: int = 40
) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """Batches of `size` examples: `pool` batches at a time are sorted, cut and shuffled."""
    return partial(_batches, size=size, pool=pool)


def _batches(examples: Iterable[Example], *, size: int, pool: int) -> Iterator[list[Example]]:
    for chunk in batched(examples, size * pool, strict=False):
        batches = [list(batch) for batch in batched(sorted(chunk, key=_size), size, strict=False)]
        random.shuffle(batches)
        yield from batches


def measured(nlp: Language, example: Example) -> Example:
    """Note an example's length in wordpieces: batched by tokens, a fifth would be padding."""
    for encoder in find_encoders(nlp):
        if get_shim(encoder).width:
            example.predicted.user_data[_PIECES] = len(
                split_pieces(encoder, example.predicted).owners
            )
    return example


def _size(example: Example) -> int:
    return example.predicted.user_data.get(_PIECES, len(example))
