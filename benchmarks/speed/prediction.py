"""From raw text to triples: short texts, long ones, many labels, the command, and a GPU."""

import json
from collections.abc import Callable, Iterable
from functools import partial
from itertools import batched, cycle, product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from spacy.language import Language
from transformers import AutoModel, AutoTokenizer

from spacy_triples.loading import load_pipeline
from spacy_triples.models.table import add_labels

from .timing import Jobs, Subject, in_turns, report, run_python

_BASELINE_BATCH = 16
_ARTICLE, _CHAPTER, _BOOK = 5_000, 25_000, 250_000
_FEW_LABELS, _MANY_LABELS = 5, 200


def sentences(subject: Subject) -> None:
    """`nlp.pipe`, single calls and articles, beside the bare float32 encoder."""
    nlp, texts = subject.nlp, subject.texts
    per_article = max(_ARTICLE * len(texts) // sum(map(len, texts)), 1)
    articles = ["\n\n".join(part) for part in batched(texts, per_article, strict=False)]
    make_baseline = _baselines(subject.baseline)

    def jobs(texts: list[str], articles: list[str]) -> Jobs:
        return {
            "B, in batches": make_baseline(texts, _BASELINE_BATCH),
            "nlp.pipe": partial(_pipe, nlp, texts),
            "nlp(text), as articles": lambda: [nlp(text)._.triples for text in articles],
            "B, one at a time": make_baseline(texts, 1),
            "nlp(text)": lambda: [nlp(text)._.triples for text in texts],
        }

    in_turns(jobs(texts[:_BASELINE_BATCH], []), 1)
    baseline = 0.0
    for name, seconds in in_turns(jobs(texts, articles), subject.rounds).items():
        baseline = seconds if name.startswith("B,") else baseline
        report(name, 1000 * seconds / len(texts), "ms per text", f"{baseline / seconds:.2f} x")


def lengths(subject: Subject) -> None:
    """One text of ten times the length of another, and the memory that it takes."""
    documents = {size: _document(subject.texts, size) for size in (_CHAPTER, _BOOK)}
    subject.nlp(subject.texts[0])
    jobs = {str(size): partial(_pipe, subject.nlp, [text]) for size, text in documents.items()}
    short, long = in_turns(jobs, subject.rounds).values()
    report(f"{_CHAPTER:,} characters", short, "s")
    report(f"{_BOOK:,} characters", long, "s", f"{long / short:.1f} times as long")
    report("  its peak memory, by the command", _extract(subject, [documents[_BOOK]]), "GB")


def labels(subject: Subject) -> None:
    """The model with its head grown by relations that it has not learnt."""
    epre: Any = subject.nlp.get_pipe("epre")
    if len(epre.labels) > _FEW_LABELS:
        print(f"  skipped: it takes a model with at most {_FEW_LABELS} relations")
        return
    grown = {size: _with_relations(subject.model, size) for size in (_FEW_LABELS, _MANY_LABELS)}
    for nlp in grown.values():
        _pipe(nlp, subject.texts[:_BASELINE_BATCH])
    jobs = {str(size): partial(_pipe, nlp, subject.texts) for size, nlp in grown.items()}
    few, many = (1000 * s / len(subject.texts) for s in in_turns(jobs, subject.rounds).values())
    report(f"{_FEW_LABELS} relations", few, "ms per text")
    report(f"{_MANY_LABELS} relations", many, "ms per text", f"{many / few - 1:+.0%}")


def command(subject: Subject) -> None:
    """`spacy-triples extract` from start to exit, beside a script that only loads the encoder."""
    script = f"import transformers; transformers.AutoModel.from_pretrained({subject.baseline!r})"
    runs: dict[str, Callable[[], float]] = {
        "loading B": partial(run_python, "-c", script),
        "extract, one text": partial(_extract, subject, subject.texts[:1]),
        f"extract, {len(subject.texts):,} texts": partial(_extract, subject, subject.texts),
    }
    peaks: dict[str, float] = {}

    def note_peak(name: str) -> None:
        peaks[name] = runs[name]()

    jobs = {name: partial(note_peak, name) for name in runs}
    for name, seconds in in_turns(jobs, subject.rounds).items():
        report(name, seconds, "s", f"{peaks[name]:.2f} GB")


def stages(subject: Subject) -> None:
    """The encoder beside the heads and decoding, which matters most on a GPU."""
    nlp = subject.nlp
    encoder: Any = nlp.get_pipe("transformer")
    epre: Any = nlp.get_pipe("epre")
    batches = [
        [nlp.make_doc(text) for text in batch]
        for batch in batched(subject.texts, nlp.batch_size, strict=False)
    ]

    def encode() -> None:
        for docs in batches:
            list(encoder.pipe(docs, batch_size=len(docs)))
        if torch.cuda.is_initialized():
            torch.cuda.synchronize()

    jobs: Jobs = {
        "encoder": encode,
        "heads and decoding": lambda: [epre.predict(docs) for docs in batches],
        "nlp.pipe": partial(_pipe, nlp, subject.texts),
    }
    in_turns(jobs, 1)
    times = in_turns(jobs, subject.rounds)
    for name, seconds in times.items():
        share = f"{seconds / times['encoder']:.2f} of the encoder"
        report(name, 1000 * seconds / len(subject.texts), "ms per text", share)


def _pipe(nlp: Language, texts: Iterable[str]) -> object:
    return [doc._.triples for doc in nlp.pipe(texts)]


def _baselines(encoder: str) -> Callable[[list[str], int], Callable[[], None]]:
    """The encoder alone, on batches that were tokenized and sorted by length beforehand."""
    tokenizer = AutoTokenizer.from_pretrained(encoder)
    model = AutoModel.from_pretrained(encoder, dtype=torch.float32).eval()

    @torch.inference_mode()
    def run(batches: list[Any]) -> None:
        for batch in batches:
            model(**batch)

    def make(texts: list[str], size: int) -> Callable[[], None]:
        ordered = sorted(texts, key=lambda text: len(tokenizer(text).input_ids))
        groups = batched(ordered, size, strict=False)
        return partial(run, [tokenizer(list(g), padding=True, return_tensors="pt") for g in groups])

    return make


def _document(texts: list[str], size: int) -> str:
    """The same stretch of text repeated, so that two documents differ only in their length."""
    endless, stretch = cycle(texts), ""
    while len(stretch) < _CHAPTER:
        stretch += next(endless) + " "
    return (stretch[: _CHAPTER - 2] + "\n\n") * (size // _CHAPTER)


def _extract(subject: Subject, texts: list[str]) -> float:
    with TemporaryDirectory() as folder:
        file = Path(folder, "texts.jsonl")
        file.write_text("\n".join(json.dumps({"text": text}) for text in texts))
        return run_python("-m", "spacy_triples", "extract", subject.model, file)


def _with_relations(model: str, count: int) -> Language:
    nlp = load_pipeline(model)
    epre: Any = nlp.get_pipe("epre")
    known = epre.label_data
    new = [f"relation_{number}" for number in range(len(known["relations"]), count)]
    known["relations"] += new
    known["signatures"] += map(list, product(known["types"], new, known["types"]))
    add_labels(epre.model, types=len(known["types"]), relations=count)
    return nlp
