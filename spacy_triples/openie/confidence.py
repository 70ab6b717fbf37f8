"""Open triples before they have a score, and the fitted weights that give them one."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from spacy.tokens import Span, Token

from ..annotation.triple import Triple


class Candidate(NamedTuple):
    """words: Those of the relation, in text order.
    implied: Words that go before them although the text lacks them.
    clues: What the extractor saw that bears on whether it is right.
    """

    subject: Span
    words: Sequence[Token]
    object: Span
    clues: Iterable[str]
    implied: str = ""

    @property
    def relation(self) -> str:
        """Spaced as in the text, so that "didn't" stays whole."""
        kept = {word.i for word in self.words}
        parts = (word.text_with_ws if word.i + 1 in kept else f"{word} " for word in self.words)
        return " ".join(f"{self.implied} {''.join(parts)}".split())

    def all_clues(self) -> list[str]:
        """Its own, and those that any extractor's triple has."""
        subject, object_ = self.subject, self.object
        sizes = {"subject": len(subject), "relation": len(self.words), "object": len(object_)}
        sizes["gap"] = abs((self.words or object_)[0].i - subject.end)
        return [
            "always",
            *(f"{name} of 2^{size.bit_length()}" for name, size in sizes.items()),
            f"subject ends in {subject[-1].pos_}",
            f"object starts with {object_[0].pos_}",
            *self.clues,
        ]

    def scored(self, weights: Mapping[str, float], source: str) -> Triple:
        """The score estimates which share of its words CaRB's annotators would have."""
        score = 1 / (1 + math.exp(-sum(weights.get(clue, 0) for clue in self.all_clues())))
        words = self.words
        predicate = words[0].doc[words[0].i : words[-1].i + 1] if words else None
        return Triple(self.subject, self.relation, self.object, round(score, 4), source, predicate)


@cache
def shipped(name: str) -> Any:
    """The content of one of the files that scripts/learn_open.py writes."""
    return json.loads((files("spacy_triples.openie") / "data" / f"{name}.json").read_bytes())
