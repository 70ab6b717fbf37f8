"""Cutting a Doc into the passages that a model reads one at a time."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
from spacy.tokens import Doc

from ..batching import Ints

MAX_TOKENS = 128
OVERLAP = 48

_STOPS = ".!?。！？"
_CLOSERS = frozenset(")]}”’»」』）")
_QUOTES = frozenset(("'", '"', "''"))
_INVISIBLE = frozenset(("Zs", "Zl", "Zp", "Cc", "Cf"))
# Abbreviations that lead into a name or a number, and so do not end a sentence.
_LEADING = frozenset((
    "Adm", "Amb", "Atty", "Brig", "Capt", "Cmdr", "Col", "Cpl", "Det", "Dr", "Fig", "Fr", "Ft",
    "Gen", "Gov", "Hon", "Insp", "Lt", "Maj", "Mr", "Mrs", "Ms", "Msgr", "Mt", "No", "Pfc", "Pres",
    "Prof", "Pvt", "Rep", "Reps", "Rev", "Sen", "Sens", "Sgt", "St", "Supt", "Vol", "v", "vs",
))  # fmt: skip
_LEGAL_FORMS = frozenset(("Corp", "Inc", "Ltd"))
# What goes on with the sentence after a firm's name, as in "Acme Inc. Chairman Bob Ray".
_AFTER_FIRM = _LEGAL_FORMS | frozenset((
    "Board", "Chair", "Chairman", "Chairwoman", "Chief", "Class", "Co", "Director", "Executive",
    "Founder", "General", "Managing", "President", "Senior", "Treasurer", "Vice",
    "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday",
))  # fmt: skip


@dataclass(frozen=True, slots=True)
class Passage:
    """A sentence, or a window on a longer stretch.

    tokens: Indices in the Doc, without whitespace and other invisible tokens.
    cut_before, cut_after: Whether the stretch goes on, in a window that overlaps this one.
    """

    tokens: Ints
    cut_before: bool = False
    cut_after: bool = False


def split_passages(doc: Doc, *, cross_sentence: bool) -> list[Passage]:
    """Passages that between them hold every visible token.

    cross_sentence: Read the text as one stretch instead of sentence by sentence.
    """
    words = [token.text for token in doc]
    visible = np.flatnonzero([_is_visible(word) for word in words])
    starts = [] if cross_sentence else list(_sentence_starts(doc, words))
    bounds = [0, *np.searchsorted(visible, starts).tolist(), len(visible)]
    return [
        passage
        for start, end in pairwise(bounds)
        if start < end
        for passage in _windows(visible[start:end])
    ]


def _windows(tokens: Ints) -> Iterator[Passage]:
    last = max(len(tokens) - MAX_TOKENS, 0)
    for start in (*range(0, last, MAX_TOKENS - OVERLAP), last):
        yield Passage(tokens[start : start + MAX_TOKENS], start > 0, start < last)


@lru_cache(maxsize=1 << 16)
def _is_visible(word: str) -> bool:
    return any(char != "\ufffd" and unicodedata.category(char) not in _INVISIBLE for char in word)


def _sentence_starts(doc: Doc, words: Sequence[str]) -> Iterator[int]:
    """The Doc's own sentence starts if it has them, or else a guess from punctuation."""
    if doc.has_annotation("SENT_START", require_complete=True):
        yield from (sentence.start for sentence in doc.sents)
        return
    stop = None
    for index, word in enumerate(words):
        if word.isspace():
            if word.count("\n") > 1:
                stop = None
                yield index
            continue
        if stop is not None:
            if word in _CLOSERS or (word in _QUOTES and not doc[index - 1].whitespace_):
                continue
            if _ends_sentence(doc, words, stop, index):
                yield index
        stop = index if word[-1] in _STOPS else None


def _ends_sentence(doc: Doc, words: Sequence[str], stop: int, following: int) -> bool:
    word, next_word = words[stop], words[following]
    if next_word[0] in ",;:-–—" or next_word[0] in _STOPS or next_word.islower():
        return False
    if stem := word.rstrip(_STOPS):
        if stem in _LEGAL_FORMS:
            return next_word.istitle() and next_word.rstrip(".") not in _AFTER_FIRM
        # "Calif." or "U.S." ends a sentence only before the likes of "The" and "She".
        opens = next_word.istitle() and doc[following].is_stop
        return opens and len(stem) > 1 and stem not in _LEADING
    return word != "." or stop == 0 or words[stop - 1] not in _LEADING
