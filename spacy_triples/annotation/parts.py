"""Cutting a long text into parts."""

from collections.abc import Iterator

# Where to cut a text, best first.
_SEAMS = (("\n\n", "\r\n\r\n"), (". ", ".\n", ".\r\n", "。"), ("\n",), (" ",))


def cut_text(text: str, limit: int) -> Iterator[tuple[int, str]]:
    """Parts of at most `limit` characters, each with its offset."""
    start = 0
    while len(text) - start > limit:
        end = _last_seam(text, start + limit // 2, start + limit)
        yield start, text[start:end]
        start = end
    yield start, text[start:]


def _last_seam(text: str, low: int, high: int) -> int:
    for seams in _SEAMS:
        ends = [at + len(seam) for seam in seams if (at := text.rfind(seam, low, high)) >= 0]
        if ends:
            return max(ends)
    return high
