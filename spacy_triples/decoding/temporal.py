"""Which pairs of events and times to classify, and in which order to decide on them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

# A first and a last token.
type Cell = tuple[int, int]
type Pair = tuple[Cell, Cell]

# The most tokens from one span's start to the next's, in a pair that nobody asked for.
MAX_GAP = 64
_STRETCH = 256


class Choice(NamedTuple):
    """What a pair might be.

    options: Probabilities, each with the index of its class, likeliest first.
    """

    pair: Pair
    options: Sequence[tuple[float, int]]


def near_pairs(cells: Sequence[Cell]) -> Iterator[Pair]:
    """cells: In text order. Each pair has the earlier first."""
    for at, cell in enumerate(cells):
        following = cells[at + 1 : at + 1 + MAX_GAP]
        yield from ((cell, other) for other in following if other[0] - cell[0] <= MAX_GAP)


def surest_first(choices: Iterable[Choice]) -> list[Choice]:
    """Stretch by stretch, so that a check for contradictions has only its neighbours to search."""
    return sorted(choices, key=lambda c: (c.pair[1][0] // _STRETCH, -c.options[0][0], c.pair))
