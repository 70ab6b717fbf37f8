"""Time `nlp.pipe`, from raw text to triples, against the bare float32 encoder in torch.

python -m benchmarks.speed training/ade/optimized corpus/ade/test.spacy
"""

import statistics
import time
from collections.abc import Callable
from itertools import batched, islice
from pathlib import Path

import torch
import typer
from transformers import AutoModel, AutoTokenizer

from spacy_triples.cli._shared import read_data
from spacy_triples.loading import load_pipeline

BASELINE_BATCH = 16


def make_baseline(encoder: str, texts: list[str]) -> Callable[[], None]:
    """The encoder alone, on batches that were tokenized and sorted by length beforehand."""
    tokenizer = AutoTokenizer.from_pretrained(encoder)
    model = AutoModel.from_pretrained(encoder, dtype=torch.float32).eval()
    ordered = sorted(texts, key=lambda text: len(tokenizer(text).input_ids))
    batches = [
        tokenizer(list(batch), padding=True, return_tensors="pt")
        for batch in batched(ordered, BASELINE_BATCH, strict=False)
    ]

    @torch.inference_mode()
    def run() -> None:
        for batch in batches:
            model(**batch)

    return run


def main(model: str, data: Path, sentences: int = 320, rounds: int = 3) -> None:
    """Print the median of each, timed in turns after one round to warm up."""
    nlp = load_pipeline(model)
    texts = [doc.text for doc in islice(read_data(nlp, data), sentences)]
    encoder = nlp.config["components"]["transformer"]["model"]["name"]
    runs: dict[str, Callable[[], object]] = {
        "baseline": make_baseline(encoder, texts),
        "nlp.pipe": lambda: [doc._.triples for doc in nlp.pipe(texts)],
        "nlp(text)": lambda: [nlp(text)._.triples for text in texts],
    }
    seconds: dict[str, list[float]] = {name: [] for name in runs}
    for _ in range(rounds + 1):
        for name, run in runs.items():
            start = time.perf_counter()
            run()
            seconds[name].append(time.perf_counter() - start)
    medians = {name: statistics.median(times[1:]) for name, times in seconds.items()}
    for name, median in medians.items():
        ratio = medians["baseline"] / median
        print(f"{name:<10} {1000 * median / len(texts):6.2f} ms per text  {ratio:5.2f} x baseline")


if __name__ == "__main__":
    typer.run(main)
