"""Keyphrases: runs of adjectives and nouns, ranked by their length, count and first place."""

import re
from collections import defaultdict
from collections.abc import Iterator

from spacy.tokens import Doc, Span, Token

_PHRASE = re.compile(r"(?:[anv](?:-[anvx])*|x(?:-[anvx])+){0,6}(?:[anvx]-){0,3}n(?:-x(?!-))?")
_LETTERS = {"ADJ": "a", "NOUN": "n", "PROPN": "n"}
# By the number of words, from one. These and the two powers were chosen on Inspec's dev set.
_LENGTH_WEIGHTS = (0.2, 1.0, 1.25, 1.2)
_COUNT_POWER, _POSITION_POWER = 0.5, -0.25


def rank_keyphrases(doc: Doc) -> list[tuple[Span, float]]:
    """The first mention of each phrase, best first, with scores that fall from 1."""
    mentions = defaultdict(list)
    for span in _candidates(doc):
        mentions[tuple(_stem(token) for token in span if not token.is_punct)].append(span)
    merits = []
    for key, (first, *others) in mentions.items():
        merit = _LENGTH_WEIGHTS[min(len(key), len(_LENGTH_WEIGHTS)) - 1]
        merit *= (1 + len(others)) ** _COUNT_POWER
        merits.append((first, merit * (1 + 20 * first.start / len(doc)) ** _POSITION_POWER))
    merits.sort(key=lambda scored: -scored[1])
    return [(span, merit / merits[0][1]) for span, merit in merits]


def _candidates(doc: Doc) -> Iterator[Span]:
    for found in _PHRASE.finditer("".join(map(_letter, doc))):
        span = doc[found.start() : found.end()]
        if len(span.text) > 2:
            yield span


def _letter(token: Token) -> str:
    if token.text in "-/" and token.i and not (token.whitespace_ or token.nbor(-1).whitespace_):
        return "-"
    if not any(map(str.isalnum, token.text)):
        return " "
    if token.is_digit and token.i and token.nbor(-1).pos_ in ("NOUN", "PROPN"):
        return "a"
    if token.is_stop:
        return "x"
    return "v" if _is_modifier(token) else _LETTERS.get(token.pos_, "x")


def _is_modifier(token: Token) -> bool:
    """A participle after a determiner or an adjective, as in "a distributed system"."""
    return token.tag_ in ("VBN", "VBG") and token.i > 0 and token.nbor(-1).pos_ in ("DET", "ADJ")


def _stem(token: Token) -> str:
    return token.lower_.removesuffix("s")
