"""Work through the runs of benchmarks/runs.toml that have no result yet.

python -m benchmarks.accuracy [--source FOLDER] [--table NAME] [--corpus NAME] [--gpu-id N]

After a kill it goes on from the latest checkpoint. Several of it can share the queue.
"""

import json
import shlex
import subprocess
import sys
import time
import timeit
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch
import typer
from filelock import FileLock, Timeout

from scripts import convert, fetch
from spacy_triples.cli._shared import read_data
from spacy_triples.devices import has_bfloat16
from spacy_triples.formats.files import replacing
from spacy_triples.loading import load_pipeline
from spacy_triples.scoring.triples import OVERALL
from spacy_triples.training.evaluate import assess

from .accuracy_page import write_page
from .runs import Run, read_rows
from .stages import stage_scores

_SECONDS_PER_TICK = 5
_KEPT_SCORES = (*OVERALL, "intervals", "reliability")


def measure(run: Run, part: str, gpu_id: int) -> None:
    """Train unless that is done, and add the int8 pipeline's scores on a part to the result."""
    nlp = load_pipeline(str(_build(run, gpu_id)))
    result = {
        "corpus": run.corpus,
        "options": run.options,
        "encoder": nlp.config["components"]["transformer"]["model"]["name"],
        "seed": nlp.config["system"]["seed"],
        "seconds": round(_clock(run.folder)),
        "threads": torch.get_num_threads(),
        "gflops": _gflops(),
        "bfloat16": has_bfloat16(torch.device("cpu")),
        "gpu": torch.cuda.get_device_name(gpu_id) if gpu_id >= 0 else None,
        "dev_strict_f1": nlp.meta["optimization"]["dev_f1"],
    }
    for name in dict.fromkeys(("dev", part)):
        docs, started = list(read_data(nlp, run.data(name))), time.perf_counter()
        scores = assess(nlp, docs).scores
        result["ms_per_text"] = 1000 * (time.perf_counter() - started) / len(docs)
        result[name] = {key: scores[key] for key in _KEPT_SCORES} if "strict" in scores else scores
    result["stages"] = stage_scores(nlp, docs)
    rounded = json.loads(json.dumps(result), parse_float=lambda text: round(float(text), 4))
    with replacing(run.result_file) as partial:
        partial.write_text(json.dumps(rounded) + "\n", encoding="utf-8")


def _build(run: Run, gpu_id: int) -> Path:
    """The folder of its int8 pipeline. What is missing, a teacher included, is made first."""
    trained, int8 = run.folder / "trained", run.folder / "int8"
    command: list[Any] = ["train"]
    if run.teacher:
        run.teacher.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(run.teacher.folder / "lock"):
            command = ["distill", _build(run.teacher, gpu_id), "--gold"]
    command += [run.data("train"), "--dev", run.data("dev"), *shlex.split(run.options)]
    _make(trained, [*command, "--no-optimize", "--gpu-id", gpu_id], run.folder)
    _make(int8, ["optimize", trained, "--max-loss", 100], run.folder)
    return int8


def _make(output: Path, arguments: list[Any], folder: Path) -> None:
    """Run a command unless it has finished before, and put its time on the folder's clock."""
    finished = output.with_suffix(".finished")
    if finished.exists():
        return
    command = [sys.executable, "-m", "spacy_triples", *arguments, "-o", output, "--overwrite"]
    started = time.monotonic() - _clock(folder)
    with (
        (folder / "log").open("ab") as log,
        subprocess.Popen(list(map(str, command)), stdout=log, stderr=log) as process,
    ):
        while process.returncode is None:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_SECONDS_PER_TICK)
            with replacing(folder / "seconds") as partial:
                partial.write_text(str(time.monotonic() - started))
    if process.returncode:
        sys.exit(f"Error: `{arguments[0]}` failed; see {folder / 'log'}")
    finished.touch()


def _gflops() -> int:
    """How fast this process multiplies float32 matrices, which is most of a training step."""
    left, right = torch.randn(400, 768), torch.randn(768, 3072)
    seconds = min(timeit.repeat(lambda: left @ right, number=5, repeat=5)) / 5
    return round(2 * left.numel() * right.shape[1] / seconds / 1e9)


def _clock(folder: Path) -> float:
    return float((folder / "seconds").read_text()) if (folder / "seconds").exists() else 0.0


def _take_next(source: str, table: str | None, corpus: str | None, gpu_id: int) -> bool:
    """Do the first run that is wanted and that no other process holds."""
    queue = [(row, run) for row in read_rows() for run in row.runs]
    for row, run in queue:
        is_wanted = table in (None, row.table) and corpus in (None, run.corpus)
        if not is_wanted or row.is_finished(run):
            continue
        run.folder.mkdir(parents=True, exist_ok=True)
        with suppress(Timeout), FileLock(run.folder / "lock", timeout=0):
            print(f"{run.name}: {run.options}", flush=True)
            with FileLock(run.folder.parent / "corpora.lock"):
                if not run.data("dev").exists():
                    fetch.main(run.corpus, source)
                    convert.main(run.corpus)
            measure(run, row.part, gpu_id)
            return True
    return False


def main(
    source: str = fetch.UPSTREAM,
    table: str | None = None,
    corpus: str | None = None,
    gpu_id: int = -1,
) -> None:
    """Run what is missing, and rewrite the tables of docs/accuracy.md after each."""
    while _take_next(source, table, corpus, gpu_id):
        write_page()


if __name__ == "__main__":
    typer.run(main)
