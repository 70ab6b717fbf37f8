"""Finding the mentions that a triple of plain strings means."""

import re
from bisect import bisect_left
from collections.abc import Iterable

from ..errors import Report

type Place = tuple[int, int]

# A name does not start or end inside a word. Chinese and Korean have no such edges to go by.
_WORD = r"[^\W\u2e80-\ud7ff]"


class MentionFinder:
    """Looks up the names that one text's triples use."""

    def __init__(self, text: str, names: Iterable[str], known: Iterable[Place]) -> None:
        """known: Annotated entities. They are preferred over other occurrences of a name."""
        annotated = set(known)
        found = {name: _occurrences(text, name) for name in set(names)}
        inner = _inside_others([place for places in found.values() for place in places])
        self._places = {
            name: [place for place in places if place in annotated]
            or [place for place in places if place not in inner]
            or places
            for name, places in found.items()
        }

    def find(self, subject: str, object_: str, report: Report) -> tuple[Place, Place] | None:
        """The closest two mentions, or None if a name is not in the text."""
        subjects, objects = self._places[subject], self._places[object_]
        if not subjects or not objects:
            report.note("dropped triples whose subject or object is not in the text")
            return None
        if len(subjects) > 1 or len(objects) > 1:
            report.note("triples with a name that occurs twice, given the closest mentions")
        pairs = (
            (first, second)
            for first in subjects
            for at in [bisect_left(objects, first)]
            for second in objects[max(at - 1, 0) : at + 2]
        )
        return min(pairs, key=lambda pair: (pair[0] == pair[1], abs(pair[0][0] - pair[1][0])))


def _occurrences(text: str, name: str) -> list[Place]:
    """Whole-word occurrences: in the same letter case if there are any."""
    words = name.split()
    if not words:
        return []
    pattern = r"\s+".join(map(re.escape, words))
    if re.match(_WORD, words[0]):
        pattern = f"(?<!{_WORD}){pattern}"
    if re.match(_WORD, words[-1][-1]):
        pattern = f"{pattern}(?!{_WORD})"
    exact = [match.span() for match in re.finditer(pattern, text)]
    return exact or [match.span() for match in re.finditer(pattern, text, re.IGNORECASE)]


def _inside_others(places: list[Place]) -> set[Place]:
    inner, reach = set(), -1
    for start, end in sorted(set(places), key=lambda place: (place[0], -place[1])):
        if end <= reach:
            inner.add((start, end))
        reach = max(reach, end)
    return inner
