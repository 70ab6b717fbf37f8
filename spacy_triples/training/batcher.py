"""Training batches of similar length."""

import random
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import batched

from spacy.training import Example
from spacy.util import registry


@registry.batchers("spacy_triples.batch_by_length.v1")
def make_batcher(
    size: int = 12, pool: int = 40
) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """Batches of `size` examples: `pool` batches at a time are sorted, cut and shuffled."""
    return partial(_batches, size=size, pool=pool)


def _batches(examples: Iterable[Example], *, size: int, pool: int) -> Iterator[list[Example]]:
    for chunk in batched(examples, size * pool, strict=False):
        batches = [list(batch) for batch in batched(sorted(chunk, key=len), size, strict=False)]
        random.shuffle(batches)
        yield from batches
