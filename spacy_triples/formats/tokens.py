"""Formats that give a list of tokens instead of a text."""

from itertools import accumulate
from typing import Any

from ..annotation.records import Record
from ..annotation.schema import expect
from ..errors import TriplesError


class Tokens:
    """Tokens joined by spaces into a text."""

    def __init__(self, sentences: list[Any]) -> None:
        lists = [expect(sentence, list, "a list of tokens") for sentence in sentences]
        words = [expect(word, str, "a token") for sentence in lists for word in sentence]
        self.text = " ".join(words)
        self.sentence_starts = [0, *accumulate(map(len, lists))]
        self._starts = [0, *accumulate(len(word) + 1 for word in words)]

    def span(self, start: int, end: int, label: Any) -> Record:
        """Our span for the tokens from `start` up to, but not including, `end`."""
        if not 0 <= start < end < len(self._starts):
            raise TriplesError(
                f"an entity runs from token {start} up to {end}, but there are "
                f"{len(self._starts) - 1} tokens; correct its offsets, which count from 0"
            )
        return {"start": self._starts[start], "end": self._starts[end] - 1, "label": label}


def member[T](members: list[T], index: Any, name: str) -> T:
    """The member of a list that an index in the file points at."""
    if not 0 <= expect(index, int, name) < len(members):
        raise TriplesError(f"{name} is {index}, but must count from 0 among {len(members)}")
    return members[index]
