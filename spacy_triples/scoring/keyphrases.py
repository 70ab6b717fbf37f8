"""F1 of the first few keyphrases, compared by their stems."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from spacy.scorer import PRFScore
from Stemmer import Stemmer

from .report import format_prf

_CUTS = (5, 10, 15)


def score_keyphrases(texts: Iterable[tuple[Sequence[str], Sequence[str]]]) -> dict[str, Any]:
    """texts: The gold phrases of each, whether or not it holds them, and the found, best first."""
    stemmer, scores = Stemmer("porter"), {cut: PRFScore() for cut in _CUTS}

    def stems(phrases: Sequence[str]) -> list[tuple[str, ...]]:
        words = (re.findall(r"\w+", phrase.lower()) for phrase in phrases)
        return list(dict.fromkeys(tuple(stemmer.stemWords(own)) for own in words))

    for gold, found in texts:
        ranked, wanted = stems(found), set(stems(gold))
        for cut, score in scores.items():
            score.score_set(set(ranked[:cut]), wanted)
    total = scores[_CUTS[0]].tp + scores[_CUTS[0]].fn
    return {f"at_{cut}": score.to_dict() for cut, score in scores.items()} | {"gold": total}


def format_keyphrase_scores(scores: Mapping[str, Any], *, brief: bool = False) -> str:
    """The result of `score_keyphrases`, in percent."""
    rows = (f"  first {cut:<4}" + format_prf(scores[f"at_{cut}"]) for cut in _CUTS)
    return "\n".join(("Keyphrases        P      R     F1", *rows))
