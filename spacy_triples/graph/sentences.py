"""The sentences that hold a triple, found in raw text so that no tokenizer need be loaded."""

import re
from bisect import bisect_left, bisect_right

from ..annotation.abbreviations import LEADING, LEGAL_FORMS

_END = re.compile(r"[.!?]+[\"'”’)]*\s+(?=[^\sa-z,;])|[。！？]+[”」）]*\s*|\n\s*\n\s*")
_LAST_WORD = re.compile(r"\w*\Z")
# The most characters before the first argument, and after the second.
_MARGIN = 300


class Sentences:
    """Of one text."""

    def __init__(self, text: str) -> None:
        self._text = text
        ends = (found.end() for found in _END.finditer(text) if not self._goes_on(found.start()))
        self._bounds = [0, *ends, len(text)]
        self._made: dict[tuple[int, int], str] = {}

    def around(self, start: int, end: int) -> tuple[int, str]:
        """The offset and the text of the sentences that hold these characters."""
        first = max(self._bounds[bisect_right(self._bounds, start) - 1], start - _MARGIN)
        last = min(self._bounds[bisect_left(self._bounds, end)], end + _MARGIN)
        return first, self._made.setdefault((first, last), self._text[first:last].rstrip())

    def _goes_on(self, stop: int) -> bool:
        found = _LAST_WORD.search(self._text, max(stop - 6, 0), stop)
        word = found[0] if found and self._text[stop] == "." else ""
        return word in LEADING or word in LEGAL_FORMS or (len(word) == 1 and word.isupper())
