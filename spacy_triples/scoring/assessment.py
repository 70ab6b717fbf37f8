"""A pipeline's scores on some data, of whatever kind."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from .breakdowns import full_scores
from .matching import Comparison
from .report import format_scores


@dataclass(frozen=True, slots=True)
class Assessment:
    """measure, value: The name of the score to decide by, and that score.
    comparisons: Empty unless it is of triples with fixed relations, found in raw text.
    """

    scores: dict[str, Any]
    measure: str
    value: float
    formatter: Callable[..., str]
    comparisons: Sequence[Comparison] = ()

    def format(self, *, brief: bool = False) -> str:
        """As a table."""
        return self.formatter(self.scores, brief=brief)


def assess_triples(comparisons: Sequence[Comparison]) -> Assessment:
    """By strict F1, or by that of the entities if the gold has no triples."""
    scores = full_scores(comparisons)
    value = scores["strict" if scores["strict"]["gold"] else "entities"]["f"]
    return Assessment(scores, "strict F1", value, format_scores, comparisons)
