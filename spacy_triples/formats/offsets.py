"""Offsets that another tool counted differently from Python."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ..annotation.mentions import Place, is_inside_word

UTF16 = "in UTF-16 units"


@dataclass(frozen=True, slots=True)
class Counting:
    """One way to count a text.

    quirks: How it differs from Python's; empty if it does not.
    offsets: What it calls each position of the text, the end included.
    """

    quirks: tuple[str, ...]
    offsets: NDArray[np.int64]

    def place(self, start: int, end: int) -> Place | None:
        """Python's offsets, or None if the text has no such stretch."""
        if not self.offsets[0] <= start < end <= self.offsets[-1]:
            return None
        first, last = self.offsets.searchsorted((start, end)).tolist()
        return (first, last) if (self.offsets[first], self.offsets[last]) == (start, end) else None


def countings(text: str, *, with_file_quirks: bool) -> Iterator[Counting]:
    """Each way to count that makes a difference in this text, Python's first.

    with_file_quirks: Also allow for a text that lost its BOM or its CRLFs after annotation.
    """
    codes = np.frombuffer(text.encode("utf-32-le"), dtype="<u4")
    yield Counting((), np.arange(len(codes) + 1))
    is_feed = codes == ord("\n")
    in_crlf = np.append((codes[:-1] == ord("\r")) & is_feed[1:], False)[: len(codes)]
    extra_widths = {
        UTF16: (codes > 0xFFFF).astype(int),
        "with CRLF as one character": -in_crlf.astype(int),
        "with CRLF line ends": is_feed * int(with_file_quirks and not in_crlf.any()),
    }
    quirks = [quirk for quirk, widths in extra_widths.items() if widths.any()]
    for marked, *chosen in product(range(1 + with_file_quirks), *[range(2)] * len(quirks)):
        used = tuple(quirk for quirk, is_used in zip(quirks, chosen, strict=True) if is_used)
        if used or marked:
            widths = sum((extra_widths[quirk] for quirk in used), np.ones(len(codes), dtype=int))
            offsets = np.append(0, widths.cumsum()) + marked
            yield Counting(used + ("with a byte order mark",) * marked, offsets)


def misfit(text: str, place: Place | None) -> int:
    """How unlike a span that someone selected a stretch of the text is."""
    if place is None:
        return 4
    start, end = place
    ragged = text[start].isspace() + text[end - 1].isspace()
    return ragged + 2 * (is_inside_word(text, start) + is_inside_word(text, end))
