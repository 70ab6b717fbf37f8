"""`spacy-triples bootstrap`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ..errors import Report, TriplesError
from ._output import check_apart
from ._shared import LinesOption, TextFieldOption, progress, say, say_report
lazy from ..annotation.names import name_key
lazy from ..annotation.parts import cut_text
lazy from ..formats.files import replacing
lazy from ..formats.jsonl import format_record
lazy from ..formats.seeds import read_seeds
lazy from ..formats.texts import list_text_files, read_texts
lazy from ..loading import load_any
lazy from ..openie import bootstrap as growing
lazy from ..pipeline._untrained import PARSER

_PIECE_CHARACTERS, _PAIRS_SHOWN = 5000, 3


def bootstrap(
    seeds: Annotated[Path, Argument(help="Known triples: a table or JSONL of three strings each.")],
    texts: Annotated[list[Path], Argument(help="Raw texts, in any form that extract reads.")],
    output: Annotated[Path, Option("--output", "-o", help="A JSONL file for the patterns.")],
    rounds: Annotated[int, Option(min=1, max=100, help="More rounds find more, and drift.")] = 3,
    top_k: Annotated[int, Option(min=1, help="New patterns per round and relation.")] = 2,
    min_support: Annotated[int, Option(min=1, help="Known pairs that a pattern must join.")] = 2,
    base: Annotated[
        str | None, Option(help="A pipeline that finds entities; else en_core_web_sm.")
    ] = None,
    text_field: TextFieldOption = "text",
    lines: LinesOption = False,
) -> None:
    """Grow patterns for triple_ruler from known triples, and report on each round."""
    check_apart(output, seeds, *texts)
    report, known = Report(), dict[str, set[tuple[str, str]]]()
    spellings: dict[str, str] = {}
    for subject, relation, object_ in read_seeds(seeds, report):
        relation = spellings.setdefault(relation.casefold(), relation)
        known.setdefault(relation, set()).add((name_key(subject), name_key(object_)))
    files, nlp = list_text_files(texts, report), load_any(base or PARSER)
    records = (r for f in files for r in read_texts(f, report, field=text_field, by_line=lines))
    pieces = (piece for r in records for _, piece in cut_text(r["text"], _PIECE_CHARACTERS))
    docs = nlp.pipe(pieces, batch_size=64, disable=[] if base else _beside_ner(nlp.pipe_names))
    index = growing.index_pairs(progress(docs, "Reading"))
    say_report(report)
    met = set().union(*index.values())
    for relation, pairs in known.items():
        missing = "".join(f"; not {a} and {b}" for a, b in sorted(pairs - met)[:_PAIRS_SHOWN])
        say(f"{relation}: {len(pairs & met)} of {len(pairs)} seeds are near entities{missing}")
    entries: list[dict[str, Any]] = []
    for own in growing.bootstrap(index, known, rounds=rounds, top_k=top_k, min_support=min_support):
        shown = "".join(f"; {a} and {b}" for a, b in own.pairs[:_PAIRS_SHOWN])
        say(f"Round {own.number}, {own.relation}: {len(own.pairs):,} new pairs{shown}")
        for ranked in own.patterns:
            say(f"  {ranked.pattern}   ({ranked.known:,} of its {ranked.pairs:,} pairs were known)")
        entries += own.entries()
    if not entries:
        raise TriplesError(
            f"no pattern joins {min_support} seeds of a relation; give more seeds or texts, "
            f"or lower --min-support"
        )
    with replacing(output) as partial:
        partial.write_bytes(b"".join(map(format_record, entries)))
    say(f"Wrote {len(entries)} patterns to {output}; read them before you use them")


def _beside_ner(names: list[str]) -> list[str]:
    return [name for name in names if name != "ner"]
