"""The corpora of open extraction: OIE2016's tagged words, and CaRB's tuples of strings."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from ..annotation.records import TUPLES, Record
from ..errors import Report, TriplesError
from .files import read_lines
from .tokens import Tokens

_OIE_HEADER = b"word_id\tword\tpred"


def detect_open_ie(start: bytes) -> str | None:
    """The format of a file that starts like this, if it is one of the two."""
    if _OIE_HEADER in start[:100].lower():
        return "oie2016"
    # CaRB has no header, but its sentences are tokenized.
    sentence, *rest = start.lstrip().partition(b"\n")[0].split(b"\t")
    return "carb" if len(rest) > 1 and sentence.endswith((b" .", b" ''")) else None


def read_carb(path: Path, report: Report) -> Iterator[tuple[str, Record]]:
    """A record per sentence. Half of the relations are reworded, so the tuples stay strings."""
    tuples, places = defaultdict(list), dict[str, str]()
    for number, line in enumerate(read_lines(path), start=1):
        if not line.strip():
            continue
        report.place, cells = (
            f"{path}, line {number}",
            [c.strip() for c in line.strip().split("\t")],
        )
        if len(cells) < 2:
            raise TriplesError(f"{report.place}: give a sentence, a relation and its arguments")
        text, relation, *arguments = cells
        kept = [argument for argument in arguments if "C: " not in argument] or [""]
        report.note("dropped contexts, which CaRB does not score", len(kept) < len(arguments))
        places.setdefault(text, report.place)
        tuples[text].append([kept[0], relation, *kept[1:]])
    return ((places[text], {"text": text, TUPLES: own}) for text, own in tuples.items())


def read_oie2016(path: Path, report: Report) -> Iterator[tuple[str, Record]]:
    """A record per sentence, with a triple from each first argument to each further one."""
    records: dict[str, tuple[str, Record]] = {}
    lines = enumerate(read_lines(path), start=1)
    rows = ((at, line.rstrip("\r\n").split("\t")) for at, line in lines)
    for is_word, own in groupby(rows, key=lambda row: row[1][0].isdigit()):
        numbers, block = zip(*own, strict=True)
        report.place = f"{path}, line {numbers[0]}"
        if any(len(row) < 3 for row in block) if is_word else any(map(_is_stray, block)):
            raise TriplesError(f"{report.place}: each row needs a number, a word and last its tag")
        if is_word:
            tokens = Tokens([[row[1] for row in block]])
            empty: Record = {"text": tokens.text, "triples": []}
            _, record = records.setdefault(tokens.text, (report.place, empty))
            record["triples"] += _triples(tokens, [row[-1] for row in block], report)
    return iter(records.values())


def _is_stray(row: list[str]) -> bool:
    return row[0].strip().lower() not in ("", "word_id")


def _triples(tokens: Tokens, tags: list[str], report: Report) -> list[Record]:
    places = defaultdict(list)
    for at, tag in enumerate(tags):
        places[tag.partition("-")[0]].append(at)
    spans = {role: tokens.span(own[0], own[-1] + 1, "") for role, own in sorted(places.items())}
    arguments = [span for role, span in spans.items() if role.startswith("A")]
    if "P" not in spans or len(arguments) < 2:
        report.note("dropped extractions that lack a predicate or a second argument")
        return []
    stated = {"relation": tokens.text[spans["P"]["start"] : spans["P"]["end"]]}
    stated |= {"subject": arguments[0], "predicate": spans["P"]}  # type: ignore[dict-item]
    return [stated | {"object": argument} for argument in arguments[1:]]
