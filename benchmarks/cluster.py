"""Check that a Dask cluster which loses a worker writes what one process does.

python -m benchmarks.cluster MODEL DATA [--documents N]
"""

import filecmp
import json
import os
import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import typer
from distributed import Client, LocalCluster

from spacy_triples.cli._shared import blank_pipeline, read_data


def main(model: str, data: Path, documents: int = 100_000) -> None:
    """Repeat the texts of DATA, and kill one of two workers after a third of the output."""
    texts = [doc.text for doc in read_data(blank_pipeline("xx"), data)]
    # Sums in another number of threads may round differently.
    os.environ["OMP_NUM_THREADS"] = "1"
    with TemporaryDirectory() as folder:
        source, alone, shared = (
            Path(folder, f"{name}.jsonl") for name in ("in", "alone", "shared")
        )
        numbered = enumerate(islice(cycle(texts), documents))
        source.write_text("".join(json.dumps({"id": n, "text": t}) + "\n" for n, t in numbered))
        extract = [sys.executable, "-m", "spacy_triples", "extract", model, str(source), "-o"]
        started = time.perf_counter()
        subprocess.run([*extract, str(alone)], check=True)
        print(f"One process: {time.perf_counter() - started:.0f} s")
        started = time.perf_counter()
        _with_a_kill([*extract, str(shared)], shared, alone.stat().st_size // 3)
        print(f"Two workers, then one: {time.perf_counter() - started:.0f} s")
        if not filecmp.cmp(alone, shared, shallow=False):
            sys.exit("Error: the outputs differ")
        print(f"The outputs are the same {alone.stat().st_size:,} bytes")


def _with_a_kill(command: list[str], output: Path, after_bytes: int) -> None:
    with (
        LocalCluster(n_workers=0, dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        address = cluster.scheduler_address
        worker = [sys.executable, "-m", "dask", "worker", address, "--no-nanny", "--no-dashboard"]
        worker += ["--nthreads", "1", "--host", "127.0.0.1"]
        workers = [subprocess.Popen(worker, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            client.wait_for_workers(2, timeout=120)
            with subprocess.Popen([*command, "--scheduler", address]) as run:
                while not (output.exists() and output.stat().st_size > after_bytes):
                    if run.poll() is not None:
                        sys.exit("Error: the command ended before a worker could be killed")
                    time.sleep(0.1)
                workers[0].kill()
        finally:
            for process in workers:
                process.kill()
                process.wait()


if __name__ == "__main__":
    typer.run(main)
