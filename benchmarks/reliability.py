"""The reliability curve: the share of triples that are right, against their score."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from html import escape
from itertools import cycle
from statistics import fmean

# A bin of `spacy_triples.scoring.reliability`.
type Point = dict[str, float]

_SIDE, _MARGIN = 320, 50
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7")
# Fewer triples than this give a share that is mostly chance.
_MIN_FOUND = 10


def pool(curves: Iterable[list[Point]]) -> list[Point]:
    """One curve for the triples of several."""
    bins = defaultdict(list)
    for point in (point for curve in curves for point in curve):
        bins[point["near"]].append(point)
    return [
        {"near": near, "found": sum(counts)}
        | {key: fmean([point[key] for point in points], counts) for key in ("score", "p")}
        for near, points in sorted(bins.items())
        for counts in [[point["found"] for point in points]]
    ]


def draw_curves(curves: Mapping[str, list[Point]]) -> str:
    """An SVG picture, in which a dot's area grows with its number of triples."""
    size = _SIDE + 2 * _MARGIN
    parts = [f'<rect width="{size}" height="{size}" fill="white"/>']
    for tick in (0, 0.2, 0.4, 0.6, 0.8, 1):
        parts += [_line([(tick, 0), (tick, 1)], "#ddd"), _line([(0, tick), (1, tick)], "#ddd")]
        parts += [_text(tick - 0.03, -0.06, str(tick)), _text(-0.09, tick - 0.01, str(tick))]
    parts += [_text(0.45, -0.12, "score"), _text(-0.09, 1.06, "share of triples that are right")]
    parts.append(_line([(0, 0), (1, 1)], "#888"))
    for at, ((title, curve), colour) in enumerate(zip(curves.items(), cycle(_COLOURS))):
        points = [point for point in curve if point["found"] >= _MIN_FOUND]
        parts.append(_line([(point["score"], point["p"]) for point in points], colour))
        parts.append(_text(0.03, 0.93 - 0.06 * at, title, colour))
        for point in points:
            (x, y), radius = _place(point["score"], point["p"]), 2 + point["found"] ** 0.5 / 8
            parts.append(f'<circle cx="{x}" cy="{y}" r="{radius:.1f}" fill="{colour}"/>')
    frame = f'width="{size}" height="{size}" font-family="sans-serif" font-size="13"'
    return "\n".join((f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>', *parts, "</svg>\n"))


def _place(x: float, y: float) -> tuple[int, int]:
    return round(_MARGIN + x * _SIDE), round(_MARGIN + (1 - y) * _SIDE)


def _line(points: Iterable[tuple[float, float]], colour: str) -> str:
    listed = " ".join("{},{}".format(*_place(*point)) for point in points)
    return f'<polyline points="{listed}" fill="none" stroke="{colour}"/>'


def _text(x: float, y: float, text: str, colour: str = "black") -> str:
    left, top = _place(x, y)
    return f'<text x="{left}" y="{top}" fill="{colour}">{escape(text)}</text>'
