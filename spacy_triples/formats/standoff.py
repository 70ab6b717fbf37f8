"""What annotation tools have in common: spans with ids, and links between the ids."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple

from ..annotation.mentions import Place
from ..annotation.records import Record
from ..annotation.schema import expect
from ..errors import Report, TriplesError
from .offsets import UTF16, Counting, countings, misfit

UNLABELLED = "related_to"


class Marked(NamedTuple):
    """A span as a tool wrote it, still unchecked.

    pieces: The start and end of each part; several if it is discontinuous.
    text: What it covers, if the tool says.
    """

    id: Any
    pieces: Sequence[tuple[Any, Any]]
    label: Any
    text: Any = None


class Arrow(NamedTuple):
    """A link from one span's id to another's."""

    subject: Any
    label: Any
    object: Any


def standoff_to_record(
    text: str,
    spans: Sequence[Marked],
    arrows: Iterable[Arrow],
    report: Report,
    *,
    utf16: bool = False,
) -> Record:
    """Our record, with offsets as Python counts them.

    utf16: Whether the tool usually counts UTF-16 units. It decides where the text cannot.
    """
    for span in spans:
        for edge in chain.from_iterable(span.pieces):
            expect(edge, int, "the start and end of a span")
    guessed = _guess_counting(text, [span for span in spans if span.text is None], utf16, report)
    ways = _Ways(text)
    entities: list[Record] = []
    by_id: dict[Hashable, Record] = {}
    for span in spans:
        if place := _place(text, span, [guessed] if span.text is None else ways, report):
            entities.append({"start": place[0], "end": place[1], "label": span.label})
            by_id.setdefault(_key(span.id), entities[-1])
    triples = []
    for subject, label, object_ in arrows:
        if _key(subject) in by_id and _key(object_) in by_id:
            report.note(f"links with no label, given {UNLABELLED!r}", not label)
            triples.append([by_id[_key(subject)], label or UNLABELLED, by_id[_key(object_)]])
        else:
            report.note("dropped links to a span that is missing or was dropped")
    return {"text": text, "entities": entities, "triples": triples}


def _key(id_: Any) -> Hashable:
    if isinstance(id_, list | dict):
        raise TriplesError("the id of a span must be a string or a number")
    return id_


class _Ways:
    """A text's countings. Most texts need only the first, so the rest are made on demand."""

    def __init__(self, text: str) -> None:
        self._made: list[Counting] = []
        self._rest = countings(text, with_file_quirks=True)

    def __iter__(self) -> Any:
        yield from self._made
        for counting in self._rest:
            self._made.append(counting)
            yield counting


def _guess_counting(text: str, spans: Sequence[Marked], utf16: bool, report: Report) -> Counting:
    """The counting under which spans that lack their text fit the words best."""
    ways = list(countings(text, with_file_quirks=False))
    if len(ways) == 1:
        return ways[0]
    pieces = [piece for span in spans for piece in span.pieces]
    placed = {tuple(way.place(*piece) for piece in pieces): way for way in reversed(ways)}
    misfits = {places: sum(misfit(text, place) for place in places) for places in placed}
    best = [placed[places] for places, total in misfits.items() if total == min(misfits.values())]
    chosen = max(best, key=lambda way: ((UTF16 in way.quirks) == utf16, -len(way.quirks)))
    if len(best) > 1:
        how = " and ".join(chosen.quirks) or "in characters"
        report.note(f"texts whose offsets fit in several ways, taken as counted {how}; check them")
    return chosen


def _place(text: str, span: Marked, ways: Iterable[Counting], report: Report) -> Place | None:
    for way in ways:
        places = [place for piece in span.pieces if (place := way.place(*piece))]
        covered = _plain("".join(text[start:end] for start, end in places))
        if len(places) < len(span.pieces) or (
            span.text is not None and covered != _plain(expect(span.text, str, "a span's text"))
        ):
            continue
        if not covered:
            report.note("dropped spans that hold only whitespace")
            return None
        if places != list(span.pieces):
            report.note(f"spans whose offsets were counted {' and '.join(way.quirks)}, corrected")
        report.note("discontinuous spans, widened over their gaps", len(places) > 1)
        return min(start for start, _ in places), max(end for _, end in places)
    report.note("dropped spans whose offsets do not fit the text")
    return None


def _plain(text: str) -> str:
    """Without whitespace, which tools trim, join or write as a backslash and an n."""
    return "".join(text.replace("\\n", "").split())
