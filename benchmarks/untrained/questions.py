"""SQuAD's F1, with the passage given and with the passage to be found."""

import json
import re
import string
import time
from collections import Counter
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any

import spacy

from spacy_triples.openie.retrieval import Library, Passage


def questions(model: str, data: Path, search: bool = True) -> None:
    """MODEL comes from `assemble answer_reader`; DATA is in SQuAD's format."""
    paragraphs = [p for page in json.loads(data.read_bytes())["data"] for p in page["paragraphs"]]
    reader: Any = spacy.load(model).get_pipe("answer_reader")
    library = Library(enumerate(paragraph["context"] for paragraph in paragraphs))
    read = cache(lambda question, text: reader.read(question, [Passage(None, 0, text)]))
    scores: dict[str, list[float]] = {"given": [], "found": []}
    started = time.process_time()
    for paragraph, asked in ((p, asked) for p in paragraphs for asked in p["qas"]):
        question, golds = asked["question"], [answer["text"] for answer in asked["answers"]]
        found = [passage.text for passage in library.search(question)]
        for name, texts in {"given": [paragraph["context"]], "found": found * search}.items():
            answers = filter(None, (read(question, text) for text in texts))
            best = max(answers, key=lambda answer: answer.score, default=None)
            scores[name].append(max(_f1(best.text, gold) for gold in golds) if best else 0)
    cost = (time.process_time() - started) / read.cache_info().currsize
    for name in list(scores)[: 1 + search]:
        print(
            f"Passage {name}: F1 {100 * fmean(scores[name]):.1f} on {len(scores[name])} questions"
        )
    print(f"{1000 * cost:.0f} ms of CPU time per passage read")


def _f1(found: str, gold: str) -> float:
    plain = (
        text.lower().translate(str.maketrans("", "", string.punctuation)) for text in (found, gold)
    )
    ours, theirs = (Counter(re.sub(r"\b(?:an?|the)\b", " ", text).split()) for text in plain)
    return 2 * (ours & theirs).total() / max(ours.total() + theirs.total(), 1)
