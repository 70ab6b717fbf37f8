"""Scores as a table."""

from collections.abc import Mapping
from typing import Any
from unicodedata import east_asian_width

from .triples import OVERALL

_BREAKDOWNS = {
    "per_relation": "By relation",
    "by_overlap": "By overlap of triples",
    "by_triples": "By triples in the text",
    "per_type": "Entities by type",
    "by_density": "Entities by density",
    "by_length": "Entities by length",
    "by_role": "Entities by role",
}


def format_scores(scores: Mapping[str, Any], *, brief: bool = False) -> str:
    """The result of `full_scores`, in percent.

    brief: Only the overall scores and those by relation.
    """
    sections = {"Overall": {name: scores[name] for name in OVERALL}} | {
        title: scores[key]
        for key, title in _BREAKDOWNS.items()
        if scores[key] and (key == "per_relation" or not brief)
    }
    width = max(_width(name) + 2 for title, rows in sections.items() for name in (title, *rows))
    lines = []
    for title, rows in sections.items():
        intervals = scores["intervals"] if title == "Overall" else {}
        heading = "      P      R     F1    gold" + ("   F1, 95% interval" if intervals else "")
        lines += ["", title.ljust(width) + heading]
        for name, row in rows.items():
            figures = f"{format_prf(row)}{row['gold']:8,}"
            bounds = " to ".join(f"{100 * bound:.1f}" for bound in intervals.get(name, ()))
            lines.append(f"  {name}{' ' * (width - _width(name) - 2)}{figures}   {bounds}".rstrip())
    if not brief and len(scores["reliability"]) > 1:
        lines += ["", "By score".ljust(width) + "      P   found"]
        lines += [
            f"  near {row['near']}".ljust(width) + f"{100 * row['p']:7.1f}{row['found']:8,}"
            for row in scores["reliability"]
        ]
    return "\n".join(lines[1:])


def format_prf(scores: Mapping[str, float]) -> str:
    """Precision, recall and F1 in percent, seven columns each."""
    return "".join(f"{100 * scores[part]:7.1f}" for part in "prf")


def _width(text: str) -> int:
    """On a terminal, where a Chinese character takes two columns."""
    return sum(1 + (east_asian_width(char) in "WF") for char in text)
