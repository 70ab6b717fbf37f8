"""Scores broken down as in the EPRE paper, and as a table."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from spacy.training import Example

from ..annotation.storage import get_triples
from .triples import MATCHINGS, score_triples

_MANY = 5


def full_scores(examples: Sequence[Example], *, symmetric: Collection[str] = ()) -> dict[str, Any]:
    """`score_triples`, plus strict scores by the overlap and the number of gold triples."""
    groups: dict[str, dict[str, list[Example]]] = defaultdict(lambda: defaultdict(list))
    for example in examples:
        gold = get_triples(example.reference)
        if gold:
            pairs = [frozenset((s.start, s.end) for s in triple.spans[:2]) for triple in gold]
            groups["by_overlap"][_overlap(pairs)].append(example)
            count = f"{_MANY} or more" if len(gold) >= _MANY else str(len(gold))
            groups["by_triples"][count].append(example)
    return score_triples(examples, symmetric=symmetric) | {
        kind: {
            name: score_triples(members, symmetric=symmetric)["strict"]
            for name, members in sorted(groups[kind].items())
        }
        for kind in ("by_overlap", "by_triples")
    }


def _overlap(pairs: list[frozenset[tuple[int, int]]]) -> str:
    if len(set(pairs)) < len(pairs):
        return "shared pair"
    return "shared entity" if len(frozenset().union(*pairs)) < sum(map(len, pairs)) else "none"


def format_scores(scores: dict[str, Any]) -> str:
    """The result of `full_scores`, in percent."""
    sections = {
        "Overall": {name: scores[name] for name in (*MATCHINGS, "entities")},
        "By relation": scores["per_relation"],
        "By overlap": scores["by_overlap"],
        "By triples in the text": scores["by_triples"],
    }
    width = max(len(name) + 2 for title, rows in sections.items() for name in (title, *rows))
    return "\n\n".join(
        f"{title:<{width}}      P      R     F1    gold\n"
        + "\n".join(
            f"{'  ' + name:<{width}}"
            + "".join(f"{100 * row[part]:7.1f}" for part in "prf")
            + f"{row['gold']:8,}"
            for name, row in rows.items()
        )
        for title, rows in sections.items()
        if rows
    )
