"""Make the tables and the figure of docs/accuracy.md from the results.

python -m benchmarks.accuracy_page
"""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from spacy.util import dot_to_object
from thinc.api import Config

from spacy_triples.scoring.matching import MATCHINGS

from .reliability import draw_curves, pool
from .runs import Row, read_rows

PAGE = Path("docs/accuracy.md")
FIGURE = Path("docs/reliability.svg")
_FURTHER = {"Entity F1": "entities.f", "Events and times": "entities_f"}
_FURTHER |= {"Constant answer": "majority", "Ceiling": "ceiling"}
_BLOCK = re.compile(r"(?ms)^(<!-- (?!end )(\w+) -->\n).*?^(?=<!-- end -->)")


def render() -> dict[Path, str]:
    """The content that each file should have."""
    rows = read_rows()
    curves = {
        _title(row): pool(run.result()["test"]["reliability"] for run in row.finished)
        for row in rows
        if row.curve and row.finished
    }
    blocks = {
        "reliability": _table(
            {"Test set": title, "Triples near 0.9": str(point["found"])}
            | {"Their mean score": f"{point['score']:.3f}", "Right": f"{100 * point['p']:.1f}%"}
            for title, points in curves.items()
            for point in points
            if point["near"] == 0.9
        )
    }
    for table in {row.table for row in rows}:
        blocks[table] = _table(_cells(row) for row in rows if row.table == table)
    page = _BLOCK.sub(lambda match: match[1] + blocks[match[2]], PAGE.read_text(encoding="utf-8"))
    return {PAGE: page, FIGURE: draw_curves(curves)}


def write_page() -> None:
    """Bring the page up to date."""
    for path, content in render().items():
        path.write_text(content, encoding="utf-8")


def _title(row: Row) -> str:
    done, listed = len(row.finished), len(row.runs)
    return f"{row.title} (only {done} of {listed} runs)" if 0 < done < listed else row.title


def _cells(row: Row) -> dict[str, str]:
    results = [run.result() for run in row.finished]
    heading = f"{row.part.title()} {'F1' if row.metric in MATCHINGS else 'score'}"
    if not results:
        return {"": row.title, heading: "not run"} | row.published
    scores = [result[row.part] for result in results]
    f1s = [100 * _pick(score, row.metric) for score in scores]
    each = f" ({', '.join(f'{f1:.1f}' for f1 in f1s)})" if len(f1s) > 1 else ""
    cells = {"": _title(row), heading: f"**{fmean(f1s):.1f}**{each}"}
    cells |= row.published
    teachers = [run.teacher.result() for run in row.finished if run.teacher]
    if teachers and all(row.part in teacher for teacher in teachers):
        cells["Teacher"] = f"{100 * fmean(_pick(t[row.part], row.metric) for t in teachers):.1f}"
    for title, name in _FURTHER.items():
        if name.partition(".")[0] in scores[0]:
            cells[title] = f"{100 * fmean(_pick(score, name) for score in scores):.1f}"
    if stages := results[0].get("stages"):
        cells["Stages alone"] = "; ".join(f"{name} {100 * f1:.1f}" for name, f1 in stages.items())
    if row.table == "methods":
        cells["ms per text"] = f"{results[0]['ms_per_text']:.0f}"
    cells["Training"] = ", ".join(dict.fromkeys(map(_cost, results)))
    if row.table == "main":
        cells["Encoder"] = results[0]["encoder"].rpartition("/")[2]
    return cells | {"Options": f"`{row.runs[0].options}`"}


def _pick(scores: dict[str, Any], name: str) -> float:
    return dot_to_object(Config(scores), f"{name}.f" if name in MATCHINGS else name)


def _cost(result: dict[str, Any]) -> str:
    cores = "one core" if result["threads"] == 1 else f"{result['threads']} cores"
    machine = f"{cores}, {result['gflops']} GFLOPS{', bfloat16' * result['bfloat16']}"
    return f"{result['seconds'] / 60:.0f} min ({result.get('gpu') or machine})"


def _table(cells: Iterable[dict[str, str]]) -> str:
    rows = list(cells)
    columns = list(dict.fromkeys(name for row in sorted(rows, key=len)[::-1] for name in row))

    def line(texts: Sequence[str]) -> str:
        return f"| {' | '.join(texts)} |\n"

    body = (line([row.get(column, "") for column in columns]) for row in rows)
    return "".join((line(columns), line(["---"] * len(columns)), *body)) if rows else ""


if __name__ == "__main__":
    write_page()
