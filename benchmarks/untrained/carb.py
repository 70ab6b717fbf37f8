"""Our CaRB scorer on the published outputs of other systems, beside their published curves."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from spacy_triples import formats
from spacy_triples.errors import Report
from spacy_triples.scoring.carb import Statement, curve, statements, summarize_curve

type Output = Iterator[tuple[str, Statement]]


def carb(folder: Path) -> None:
    """FOLDER has gold/, system_outputs/ and dump/, as CaRB's repository does."""
    gold = formats.read(folder / "gold/test.tsv", report=Report())
    for name, read in (("OpenIE-4", _openie4), ("ClausIE", _clausie), ("ReVerb", _reverb)):
        file = folder / f"system_outputs/test/{name.lower().replace('-', '')}_output.txt"
        rows = [line.strip().split("\t") for line in file.read_text(encoding="utf-8").splitlines()]
        found = defaultdict(list)
        for text, statement in read(rows):
            found[_letters(text)].append(statement)
        ours = summarize_curve(curve((statements(d), found[_letters(d.text)]) for d in gold))
        line = f"{name}: best F1 {100 * ours['best']['f']:.1f}"
        if (published := folder / f"dump/{name}.dat").exists():
            points = np.loadtxt(published, skiprows=1)[:, [2, 0, 1]]
            line += f"; published {100 * summarize_curve(points)['best']['f']:.1f}"
        print(line)


def _letters(text: str) -> str:
    """The systems tokenize differently, and some write a bracket as -LRB-."""
    return re.sub(r"-[LR][RSC]B-|[\W_]", "", text)


def _openie4(rows: list[list[str]]) -> Output:
    for score, _, *parts, text in (row for row in rows if len(row) == 6 and all(row[2:])):
        subject, relation, object_ = (p.partition("(")[2].partition(",List(")[0] for p in parts)
        yield text, Statement(subject, relation, object_, float(score))


def _clausie(rows: list[list[str]]) -> Output:
    text = ""
    for row in rows:
        text = row[0] if len(row) == 1 else text
        if len(row) == 5:
            yield text, Statement(row[1][1:-1], row[2][1:-1], row[3][1:-1], float(row[4]))


def _reverb(rows: list[list[str]]) -> Output:
    return ((row[12], Statement(row[2], row[3], row[4], float(row[11]))) for row in rows)
