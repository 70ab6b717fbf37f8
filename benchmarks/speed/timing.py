"""Clocks and the lines that report them."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from spacy.language import Language

type Jobs = Mapping[str, Callable[[], object]]


@dataclass(frozen=True)
class Subject:
    """What is measured, on what, and how often."""

    model: str
    nlp: Language
    data: Path
    texts: list[str]
    baseline: str
    rounds: int


def in_turns(jobs: Jobs, rounds: int) -> dict[str, float]:
    """The median seconds of each job. Warming up is the caller's task."""
    seconds: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            start = time.perf_counter()
            job()
            seconds[name].append(time.perf_counter() - start)
    return {name: statistics.median(times) for name, times in seconds.items()}


def run_python(*arguments: object) -> float:
    """Run a new interpreter to its end, and return its peak memory in GB."""
    # A child's own peak starts at that of its parent, so a small process has to stand between.
    between = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", between, sys.executable, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return int(done.stdout) * (1 if sys.platform == "darwin" else 1024) / 1e9


def report(name: str, value: float, unit: str, remark: str = "") -> None:
    """Print one measurement."""
    print(f"  {name:<34}{value:9.2f} {unit:<13}{remark}".rstrip(), flush=True)
