"""Time a pipeline. docs/speed.md explains the figures.

python -m benchmarks.speed MODEL DATA [--part NAME]...
"""

from itertools import islice
from pathlib import Path

import torch
import typer

from spacy_triples.cli._shared import read_data
from spacy_triples.loading import load_pipeline

from .prediction import command, labels, lengths, sentences, stages
from .timing import Subject
from .training import training

PARTS = {part.__name__: part for part in (sentences, lengths, labels, command, stages, training)}


def main(
    model: str,
    data: Path,
    part: list[str] | None = None,
    texts: int = 320,
    rounds: int = 3,
    baseline: str = "google-bert/bert-base-cased",
    gpu_id: int = -1,
) -> None:
    """Print the median of each measurement. On a GPU, only `stages` is measured."""
    chosen = part or (list(PARTS) if gpu_id < 0 else ["stages"])
    if not set(chosen) <= (PARTS.keys() if gpu_id < 0 else {"stages"}):
        raise typer.BadParameter(f"the parts are {', '.join(PARTS)}; on a GPU, only stages")
    nlp = load_pipeline(model, gpu_id)
    sample = [doc.text for doc in islice(read_data(nlp, data), texts)]
    subject = Subject(model, nlp, data, sample, baseline, rounds)
    device = torch.cuda.get_device_name(gpu_id) if gpu_id >= 0 else "the CPU"
    print(f"{model} on {device}, {torch.get_num_threads()} threads, {len(sample):,} texts")
    for name in chosen:
        print(name)
        PARTS[name](subject)


if __name__ == "__main__":
    typer.run(main)
