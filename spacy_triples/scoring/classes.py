"""Scores of a classification, in which each item has one right class."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from spacy.scorer import PRFScore

from ..annotation.temporal import VAGUE
from .assessment import Assessment
from .report import format_prf

_SUMMARY = {
    "accuracy": "accuracy",
    "f_without_vague": "F1, vague being no answer",
    "majority": "best constant answer",
    "ceiling": "best answer for each sentence",
    "entities_f": "F1 of events and times",
}


class Answer(NamedTuple):
    """weight: How many items it stands for. kind: What to break the accuracy down by."""

    gold: str
    found: str
    weight: float = 1
    kind: str = ""


def score_classes(answers: Iterable[Answer]) -> dict[str, Any]:
    """Accuracy, the best constant answer's, scores per class, and the confusion by gold class."""
    confusion: dict[str, Counter[str]] = defaultdict(Counter)
    per_class: dict[str, PRFScore] = defaultdict(PRFScore)
    per_kind: dict[str, PRFScore] = defaultdict(PRFScore)
    weight: Any
    for gold, found, weight, kind in answers:
        confusion[gold][found] += weight
        right = weight * (gold == found)
        per_class[gold] += PRFScore(tp=right, fn=weight - right)
        per_class[found] += PRFScore(fp=weight - right)
        per_kind[kind] += PRFScore(tp=right, fn=weight - right)
    golds = {label: row.total() for label, row in confusion.items()}
    total = sum(golds.values())
    scores = {
        "gold": total,
        "accuracy": sum(per_kind.values(), PRFScore()).recall,
        "majority": max(golds.values(), default=0) / (total or 1),
        "per_class": {
            label: per_class[label].to_dict() | {"gold": golds.get(label, 0)}
            for label in sorted(per_class)
        },
        "accuracy_by_kind": {kind: per_kind[kind].recall for kind in sorted(per_kind) if kind},
        "confusion": {label: dict(row) for label, row in confusion.items()},
    }
    if VAGUE in golds:
        definite = (score for label, score in per_class.items() if label != VAGUE)
        scores["f_without_vague"] = sum(definite, PRFScore()).fscore
    return scores


def assess_classes(scores: dict[str, Any]) -> Assessment:
    """By accuracy."""
    return Assessment(scores, "accuracy", scores["accuracy"], format_classes)


def format_classes(scores: Mapping[str, Any], *, brief: bool = False) -> str:
    """The result of `score_classes`, in percent. brief: Without the confusion."""
    summary = {title: scores[key] for key, title in _SUMMARY.items() if key in scores}
    summary |= {f"accuracy, {kind}": value for kind, value in scores["accuracy_by_kind"].items()}
    labels = list(scores["per_class"])
    width = max(map(len, (*summary, *labels))) + 2
    lines = [f"Overall, on {scores['gold']:,.0f} links"]
    lines += [f"  {title:<{width}}{100 * value:5.1f}" for title, value in summary.items()]
    lines += ["", "By class".ljust(width) + "      P      R     F1    gold"]
    for label, row in scores["per_class"].items():
        figures = format_prf(row)
        lines.append(f"  {label:<{width - 2}}{figures}{row['gold']:8,.0f}")
    if not brief:
        sizes = {label: max(len(label), 5) + 2 for label in labels}
        heading = "".join(label.rjust(size) for label, size in sizes.items())
        lines += ["", "Gold, and found as".ljust(width) + heading]
        for gold, row in sorted(scores["confusion"].items()):
            cells = "".join(f"{row.get(label, 0):{size},.0f}" for label, size in sizes.items())
            lines.append(f"  {gold:<{width - 2}}{cells}")
    return "\n".join(lines)
