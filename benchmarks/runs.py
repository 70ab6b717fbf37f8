"""The runs that benchmarks/runs.toml lists, and where their results are kept."""

import json
import tomllib
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from scripts.corpora import get_corpus

RUNS = Path("benchmarks/runs.toml")
RESULTS = Path("benchmarks/results")
# Settings are chosen from this table, so its runs are never scored on a test set.
TRIALS = "trials"


@dataclass(frozen=True)
class Run:
    """One training. Its name comes from what it does, so a changed run is a new one.

    teacher: The run whose pipeline it is distilled from.
    """

    corpus: str
    options: str
    teacher: Run | None = None

    @property
    def name(self) -> str:
        recipe = self.options + (self.teacher.name if self.teacher else "")
        return f"{self.corpus}-{zlib.crc32(recipe.encode()):08x}"

    @property
    def folder(self) -> Path:
        """For its pipeline, log and clock."""
        return Path("training/benchmarks", self.name)

    @property
    def result_file(self) -> Path:
        return RESULTS / f"{self.name}.json"

    def result(self) -> dict[str, Any]:
        """What has been measured; empty before the first time."""
        return json.loads(self.result_file.read_bytes()) if self.result_file.exists() else {}

    def data(self, part: str) -> Path:
        """A part of its corpus: "train", "dev" or "test"."""
        return get_corpus(self.corpus).converted(part)


@dataclass(frozen=True)
class Row:
    """A row of a table on the accuracy page: the mean of one run per corpus and seed.

    options: For `spacy-triples train`, or with a teacher for `distill`.
    teacher: The options that train the teacher, on the same corpus.
    metric: A matching of triples, or the dotted name of a score of classes.
    published: Other people's figures, by column.
    curve: Whether to draw its reliability.
    """

    table: str
    title: str
    corpora: list[str]
    options: str
    metric: str = "strict"
    published: dict[str, str] = field(default_factory=dict)
    curve: bool = False
    seeds: int = 1
    teacher: str | None = None

    @property
    def runs(self) -> list[Run]:
        seeded = [self.options, *(f"{self.options} --seed {n}" for n in range(1, self.seeds))]
        return [
            _run(corpus, own, _run(corpus, self.teacher) if self.teacher else None)
            for corpus in self.corpora
            for own in seeded
        ]

    @property
    def finished(self) -> list[Run]:
        """Those of its runs that have been scored."""
        return [run for run in self.runs if self.is_finished(run)]

    def is_finished(self, run: Run) -> bool:
        """Whether a run has been scored on the row's part."""
        return self.part in run.result()

    @property
    def part(self) -> str:
        """What its runs are scored on."""
        return "dev" if self.table == TRIALS else "test"


def _run(corpus: str, options: str, teacher: Run | None = None) -> Run:
    """Line breaks in the options must not change its name."""
    return Run(corpus, " ".join(options.split()), teacher)


def read_rows() -> list[Row]:
    """All rows, table by table."""
    tables = tomllib.loads(RUNS.read_text(encoding="utf-8"))
    return [Row(table, **row) for table, rows in tables.items() for row in rows]
