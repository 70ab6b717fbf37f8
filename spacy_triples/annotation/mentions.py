"""Finding the mentions that a triple of plain strings means."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

lazy from spacy.tokens import Doc

from ..errors import Report
lazy from .passages import Reading, split_passages

type Place = tuple[int, int]

# Scripts that put no space between words, or between a name and its particle.
UNSPACED = "\u0e00-\u0eff\u2e80-\ud7ff"
_INSIDE_WORD = re.compile(f"[^\\W{UNSPACED}]{{2}}")
_PLAIN_MARKS = str.maketrans("‘’“”–—", "''\"\"--")


class MentionFinder:
    """Looks up the names that one text's triples use."""

    def __init__(
        self, doc: Doc, names: Iterable[str], known: Iterable[Place], report: Report
    ) -> None:
        """known: Annotated entities. They are preferred over other occurrences of a name."""
        self._doc, self._report = doc, report
        annotated = set(known)
        found = {name: self._occurrences(name.strip()) for name in dict.fromkeys(names)}
        inner = _inside_others([place for places in found.values() for place in places])
        self._places = {
            name: [place for place in places if place in annotated]
            or [place for place in places if place not in inner]
            or places
            for name, places in found.items()
        }

    def find(self, pair: Iterable[str | Place], *, is_mutual: bool) -> tuple[Place, Place] | None:
        """The mentions of a subject and an object, or None if one is not in the text.

        Of several, it takes the closest, in one sentence if it can.

        is_mutual: Whether the reverse triple is listed too, so that word order has to decide.
        """
        subjects, objects = (self._places[a] if isinstance(a, str) else [a] for a in pair)
        if not subjects or not objects:
            self._report.note(
                "dropped triples whose subject or object, as whole words, is not in the text"
            )
            return None
        if len(subjects) == len(objects) == 1:
            return subjects[0], objects[0]
        self._report.note("triples with a name that occurs twice, given the closest mentions")

        def remoteness(pair: tuple[Place, Place]) -> tuple[int, ...]:
            earlier, later = sorted(pair)
            first, second = (bisect_right(self._sentence_starts, p[0]) for p in (earlier, later))
            is_reversed, gap = pair[1] < pair[0], later[0] - earlier[1]
            return earlier == later, second - first, is_mutual and is_reversed, gap, is_reversed

        # Going through the rarer name keeps a document about one subject from taking squared time.
        if len(subjects) <= len(objects):
            return min(_neighbours(subjects, objects), key=remoteness)
        return min((pair[::-1] for pair in _neighbours(objects, subjects)), key=remoteness)

    @cached_property
    def _text(self) -> str:
        return self._doc.text

    @cached_property
    def _sentence_starts(self) -> list[int]:
        passages = split_passages(self._doc, Reading())
        return [self._doc[int(p.tokens[0])].idx for p in passages if not p.cut_before]

    def _occurrences(self, name: str) -> list[Place]:
        exact = list(_find_all(self._text, name))
        if whole := self._whole_words(exact):
            return whole
        folded, origins = self._folded
        loose = ((origins[a], origins[b - 1] + 1) for a, b in _find_all(folded, _fold(name)))
        if whole := self._whole_words((start, self._after_marks(end)) for start, end in loose):
            self._report.note("names found in another letter case, spacing or accents")
            return whole
        # "1999" may be meant in "FY1999", but "Ada" is not in "Adam".
        glued = [place for place in exact if all(map(self._is_seam, place))]
        self._report.note("names found only inside a longer word", bool(glued))
        return glued

    @cached_property
    def _folded(self) -> tuple[str, list[int]]:
        """The text as `_fold` gives it, and where each of those characters came from."""
        parts = list(map(_fold, self._text))
        return "".join(parts), [at for at, part in enumerate(parts) for _ in part]

    def _after_marks(self, end: int) -> int:
        while end < len(self._text) and unicodedata.combining(self._text[end]):
            end += 1
        return end

    def _whole_words(self, places: Iterable[Place]) -> list[Place]:
        return [p for p in places if not any(is_inside_word(self._text, edge) for edge in p)]

    def _is_seam(self, edge: int) -> bool:
        if not is_inside_word(self._text, edge):
            return True
        before, after = self._text[edge - 1], self._text[edge]
        return before.isalpha() != after.isalpha() or (before.islower() and after.isupper())


def is_inside_word(text: str, edge: int) -> bool:
    """Whether an offset lies between two letters or digits of a script that uses spaces."""
    return edge > 0 and _INSIDE_WORD.match(text, edge - 1) is not None


def _neighbours(places: list[Place], others: list[Place]) -> Iterator[tuple[Place, Place]]:
    """Each place with the nearest of the others on either side."""
    for place in places:
        at = bisect_left(others, place)
        for other in others[max(at - 1, 0) : at + 2]:
            yield place, other


def _find_all(text: str, part: str) -> Iterator[Place]:
    start = text.find(part) if part else -1
    while start >= 0:
        yield start, start + len(part)
        start = text.find(part, start + 1)


@lru_cache(maxsize=1 << 14)
def _fold(text: str) -> str:
    """Without case, accents, whitespace or typographic marks."""
    decomposed = unicodedata.normalize("NFKD", text.casefold().translate(_PLAIN_MARKS))
    return "".join(c for c in decomposed if not (c.isspace() or unicodedata.combining(c)))


def _inside_others(places: list[Place]) -> set[Place]:
    inner, reach = set(), -1
    for start, end in sorted(set(places), key=lambda place: (place[0], -place[1])):
        if end <= reach:
            inner.add((start, end))
        reach = max(reach, end)
    return inner
