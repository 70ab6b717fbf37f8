"""Cutting a Doc into the passages that a model reads one at a time."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..batching import Ints
from .abbreviations import LEADING, LEGAL_FORMS, US_STATES

# The sizes, in tokens, that a window can have.
WINDOWS = (128, 256, 384)

_STOPS = ".!?。！？"
_CLOSERS = frozenset(")]}”’»」』）》】〕〉］")
_LONGEST_TITLE = 30
_FEWEST_WORDS, _NARROWEST_COLUMN = 3, 40
_QUOTES = frozenset(("'", '"', "''"))
_INVISIBLE = frozenset(("Zs", "Zl", "Zp", "Cc", "Cf"))
# One that a tokenizer has cut from its full stop.
_ABBREVIATION = re.compile("|".join((*LEGAL_FORMS, r"(?:[A-Z]\.)+[A-Z]")))
# What goes on with the sentence after a name, as in "Acme Inc. Chairman Bob Ray".
_AFTER_NAME = LEGAL_FORMS | frozenset((
    "Board", "Chair", "Chairman", "Chairwoman", "Chief", "Class", "Co", "Director", "Executive",
    "Founder", "General", "Managing", "Mayor", "Police", "President", "Senior", "Treasurer",
    "Vice", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday",
))  # fmt: skip


class Reading(NamedTuple):
    """How a model reads.

    cross_sentence: The text as one stretch, instead of sentence by sentence.
    window: The most tokens at once. Windows overlap by three eighths.
    """

    cross_sentence: bool = False
    window: int = WINDOWS[0]


@dataclass(frozen=True, slots=True)
class Passage:
    """A sentence, or a window on a longer stretch.

    tokens: Indices in the Doc, without whitespace and other invisible tokens.
    cut_before, cut_after: Whether the stretch goes on, in a window that overlaps this one.
    """

    tokens: Ints
    cut_before: bool = False
    cut_after: bool = False

    def holds_whole(self, first: Any, last: Any) -> Any:
        """False for spans at a cut, which may be halves. The overlapping window sees them whole."""
        return (first >= self.cut_before) & (last < len(self.tokens) - self.cut_after)

    def extent(self, first: int = 0, last: int = -1) -> tuple[int, int]:
        """The start and end in the Doc of some of its tokens, or of all."""
        return int(self.tokens[first]), int(self.tokens[last]) + 1


def split_passages(doc: Doc, reading: Reading) -> list[Passage]:
    """Passages that between them hold every visible token."""
    words = [token.text for token in doc]
    visible = np.flatnonzero([_is_visible(word) for word in words])
    starts = [] if reading.cross_sentence else list(_sentence_starts(doc, words))
    bounds = [0, *np.searchsorted(visible, starts).tolist(), len(visible)]
    return [
        passage
        for start, end in pairwise(bounds)
        if start < end
        for passage in _windows(visible[start:end], reading.window)
    ]


def _windows(tokens: Ints, size: int) -> Iterator[Passage]:
    last = max(len(tokens) - size, 0)
    for start in (*range(0, last, size * 5 // 8), last):
        yield Passage(tokens[start : start + size], start > 0, start < last)


@lru_cache(maxsize=1 << 16)
def _is_visible(word: str) -> bool:
    return any(char != "\ufffd" and unicodedata.category(char) not in _INVISIBLE for char in word)


def _sentence_starts(doc: Doc, words: Sequence[str]) -> Iterator[int]:
    """The Doc's own sentence starts if it has them, or else a guess from punctuation."""
    if doc.has_annotation("SENT_START", require_complete=True):
        yield from (sentence.start for sentence in doc.sents)
        return
    stop, line = None, 0
    for index, word in enumerate(words):
        if word.isspace():
            if word.count("\n") > 1 or ("\n" in word and _is_whole_line(doc, line, index)):
                stop = None
                yield index
            line = index + 1 if "\n" in word else line
            continue
        if stop is not None:
            if word in _CLOSERS or (word in _QUOTES and not doc[index - 1].whitespace_):
                continue
            # An entity that an earlier component found, such as "Yahoo! Japan", stays whole.
            if _ends_sentence(doc, words, stop, index) and doc[index].ent_iob_ != "I":
                yield index
        stop = index if word[-1] in _STOPS else None


def _is_whole_line(doc: Doc, start: int, end: int) -> bool:
    """As in a headline or a list: too short to have been wrapped, and a capital follows."""
    if end - start < _FEWEST_WORDS or end + 1 == len(doc):
        return False
    last, following = doc[end - 1], doc[end + 1]
    has_room = doc[end].idx - doc[start].idx + len(following) < _NARROWEST_COLUMN
    is_open = last.is_stop or not last.text[-1].isalnum()
    return has_room and following.is_title and not is_open and following.ent_iob_ != "I"


def _ends_sentence(doc: Doc, words: Sequence[str], stop: int, following: int) -> bool:
    word, next_word = words[stop], words[following]
    if next_word[0] in ",;:，；：、" or next_word[0] in _STOPS or _is_in_title(words, following):
        return False
    if not word[-1].isascii():
        return True
    if next_word[0] in "-–—":
        return False
    # Chinese text has "0.5" and "J.K.罗琳" in pieces.
    is_glued = word == "." and stop > 0 and not doc[stop].whitespace_
    if next_word.islower() or (is_glued and (next_word[0].isdigit() or len(words[stop - 1]) == 1)):
        return False
    if word == "." and stop and _ABBREVIATION.fullmatch(doc[stop - 1].text_with_ws):
        word = words[stop - 1] + word
    if stem := word.rstrip(_STOPS):
        # After "Troy, N.Y." a sentence would go on with a comma.
        is_state = stem in US_STATES and "," in words[max(stop - 1, 0) : stop]
        if stem in LEGAL_FORMS or is_state:
            return next_word.istitle() and next_word.rstrip(".") not in _AFTER_NAME
        # "Jan." or "U.S." ends a sentence only before the likes of "The" and "She".
        opens = next_word.istitle() and doc[following].is_stop
        return opens and len(stem) > 1 and stem not in LEADING
    return word != "." or stop == 0 or words[stop - 1] not in LEADING


def _is_in_title(words: Sequence[str], index: int) -> bool:
    ahead = (word for word in words[index : index + _LONGEST_TITLE] if word in ("《", "》"))
    return next(ahead, None) == "》"
