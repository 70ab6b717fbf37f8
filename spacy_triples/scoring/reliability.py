"""Whether triples are right as often as their scores say."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

from ..annotation.triple import Triple
from .matching import Comparison, main_matching

_BINS = 10


def judge(comparisons: Sequence[Comparison]) -> Iterator[tuple[Triple, bool]]:
    """Each triple that was found, and whether it is right by the `main_matching`."""
    matching = main_matching(comparisons)
    for found, gold in (comparison.sides[matching] for comparison in comparisons):
        yield from ((t, key in gold) for key, t in found.items() if isinstance(t, Triple))


def reliability(comparisons: Sequence[Comparison]) -> list[dict[str, float]]:
    """For the triples whose scores round to each tenth: their mean score, precision and number."""
    bins = defaultdict(list)
    for triple, is_right in judge(comparisons):
        bins[round(triple.score * _BINS)].append((triple.score, is_right))
    return [
        {
            "near": at / _BINS,
            "score": fmean(score for score, _ in outcomes),
            "p": fmean(is_right for _, is_right in outcomes),
            "found": len(outcomes),
        }
        for at, outcomes in sorted(bins.items())
    ]
