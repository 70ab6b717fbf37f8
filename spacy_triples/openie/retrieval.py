"""Finding the passages that may answer a question, by BM25."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from Stemmer import Stemmer
lazy import bm25s

from ..annotation.mentions import UNSPACED
from ..annotation.parts import cut_text
from ..errors import TriplesError

MAX_CHARACTERS = 200_000_000
_LONGEST, _SHORTEST = 2000, 200
# A passage that scores below this share of the best is not worth reading.
_CLOSE = 0.7
_WORD = rf"[{UNSPACED}]|[^\W{UNSPACED}]+"


class Passage(NamedTuple):
    """start: Its offset in the document that `source` names."""

    source: Any
    start: int
    text: str


class Library:
    """The paragraphs of some documents, indexed once for any number of questions."""

    def __init__(self, documents: Iterable[tuple[Any, str]]) -> None:
        """documents: Each one's name and text."""
        self.passages: list[Passage] = []
        characters = 0
        for source, text in documents:
            if (characters := characters + len(text)) > MAX_CHARACTERS:
                raise TriplesError(f"the texts pass {MAX_CHARACTERS:,} characters; give fewer")
            self.passages += _paragraphs(source, text)
        words = _words([passage.text for passage in self.passages])
        self._index = bm25s.BM25() if any(words) else None
        if self._index:
            self._index.index(words, show_progress=False)

    def search(self, question: str, limit: int = 5) -> list[Passage]:
        """The best passages, of those that come close to the very best."""
        (words,) = _words([question])
        if not (self._index and words):
            return []
        scores = self._index.get_scores(words)
        best = (-scores).argsort(kind="stable")[:limit]
        return [self.passages[at] for at in best if 0 < scores[at] >= _CLOSE * scores[best[0]]]


def _words(texts: list[str]) -> list[list[str]]:
    options = {"token_pattern": _WORD, "return_ids": False, "show_progress": False}
    return bm25s.tokenize(texts, stopwords="en_plus", stemmer=Stemmer("english"), **options)


def _paragraphs(source: Any, text: str) -> Iterable[Passage]:
    """A short one, such as a heading, joins the next."""
    start = 0
    for end in (*(gap.end() for gap in re.finditer(r"\n[ \t\r]*\n", text)), len(text)):
        if end - start >= _SHORTEST or end == len(text):
            pieces = cut_text(text[start:end], _LONGEST)
            yield from (Passage(source, start + at, own) for at, own in pieces if own.strip())
            start = end
