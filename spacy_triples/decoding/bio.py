"""Between spans and BIO tags. Tag 0 is outside; label n has the tags 2n + 1 and 2n + 2."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..batching import Ints

type Scores = NDArray[np.floating]


class Tagged(NamedTuple):
    """A span from its first to its last token, and the chance that just this span is tagged."""

    first: int
    last: int
    label: int
    prob: float = 1.0


def encode_spans(spans: Iterable[Tagged], length: int) -> tuple[Ints, int]:
    """The tags, and how many spans were left out because a longer or earlier one overlaps them."""
    tags, lost = np.zeros(length, dtype=np.int64), 0
    for first, last, label, _ in sorted(dict.fromkeys(spans), key=lambda s: s.first - s.last):
        if tags[first : last + 1].any():
            lost += 1
        else:
            tags[first], tags[first + 1 : last + 1] = 2 * label + 1, 2 * label + 2
    return tags, lost


def decode_spans(emissions: Scores, lengths: Ints, transitions: Scores) -> list[list[Tagged]]:
    """The spans on each sequence's best path, of those on which every inside tag has a beginning.

    emissions: (sequences, tokens, tags).
    transitions: (tags + 1, tags + 1), from row to column. The last of each is the sequence's edge.
    """
    emissions, moves = emissions.astype(float), _constrain(transitions)
    paths = _best_paths(emissions, lengths, moves)
    ahead = _sums_ahead(emissions, moves)
    # What lies behind a token is what lies ahead of it when the sequence is read backwards.
    rows, places = np.arange(len(lengths))[:, None], np.arange(emissions.shape[1])
    mirror = (lengths[:, None] - 1 - places) % len(places)
    behind = _sums_ahead(emissions[rows, mirror], moves.T)[rows, mirror]
    totals = np.logaddexp.reduce(behind[:, 0] + moves[-1, :-1], axis=1)
    found: list[list[Tagged]] = [[] for _ in lengths]
    for row, first in np.argwhere((paths % 2 == 1) & (places < lengths[:, None])).tolist():
        path, last = paths[row], first
        inside, score = path[first] + 1, ahead[row, first, path[first]]
        while last + 1 < lengths[row] and path[last + 1] == inside:
            last += 1
            score += moves[path[last - 1], inside] + emissions[row, last, inside]
        if last + 1 == lengths[row]:
            score += moves[path[last], -1]
        else:
            onward = moves[path[last], :-1] + behind[row, last + 1]
            onward[inside] = -np.inf
            score += np.logaddexp.reduce(onward)
        prob = min(float(np.exp(score - totals[row])), 1.0)
        found[row].append(Tagged(first, last, int(path[first]) // 2, prob))
    return found


def _constrain(transitions: Scores) -> Scores:
    tags = np.arange(len(transitions))
    is_inside = (tags > 0) & (tags % 2 == 0)
    continues = (tags[:, None] == tags) | (tags[:, None] == tags - 1)
    return np.where(is_inside & ~continues, -np.inf, transitions.astype(float))


def _best_paths(emissions: Scores, lengths: Ints, moves: Scores) -> Ints:
    count, longest, _ = emissions.shape
    best, into = np.empty_like(emissions), np.ascontiguousarray(moves[:-1, :-1].T)
    best[:, 0] = moves[-1, :-1] + emissions[:, 0]
    for at in range(1, longest):
        best[:, at] = (best[:, at - 1, None] + into).max(axis=2) + emissions[:, at]
    edge = len(moves) - 1
    paths = np.full((count, longest + 1), edge)
    for at in reversed(range(longest)):
        chosen = (best[:, at] + moves.T[paths[:, at + 1], :-1]).argmax(axis=1)
        paths[:, at] = np.where(at < lengths, chosen, edge)
    return paths[:, :-1]


def _sums_ahead(emissions: Scores, moves: Scores) -> Scores:
    """For each token and tag, the log of the summed weight of all paths up to and including it."""
    sums, weights = np.empty_like(emissions), np.exp(moves[:-1, :-1])
    sums[:, 0] = moves[-1, :-1] + emissions[:, 0]
    with np.errstate(divide="ignore"):
        for at in range(1, emissions.shape[1]):
            top = sums[:, at - 1].max(axis=1, keepdims=True)
            sums[:, at] = np.log(np.exp(sums[:, at - 1] - top) @ weights) + top + emissions[:, at]
    return sums
