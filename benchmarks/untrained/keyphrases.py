"""Our keyphrases beside those of YAKE and TextRank, which must be installed."""

import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

import spacy

from spacy_triples import formats
from spacy_triples.annotation.records import KEYPHRASES, KEYWORDS, other_keys
from spacy_triples.pipeline._untrained import PARSER
from spacy_triples.scoring.keyphrases import score_keyphrases


def keyphrases(model: str, references: Path) -> None:
    """MODEL comes from `assemble keyphrase_extractor`; REFERENCES is a file of Inspec's."""
    docs = formats.read(references)
    texts, gold = [doc.text for doc in docs], [other_keys(doc)[KEYWORDS] for doc in docs]
    ours, ranker = spacy.load(model), spacy.load(PARSER)
    import_module("pytextrank")
    ranker.add_pipe("textrank")
    yake = import_module("yake").KeywordExtractor(n=3, top=20)
    systems: dict[str, Callable[[], list[list[str]]]] = {
        "ours": lambda: [[s.text for s in doc.spans[KEYPHRASES]] for doc in ours.pipe(texts)],
        "YAKE": lambda: [[phrase for phrase, _ in yake.extract_keywords(text)] for text in texts],
        "TextRank": lambda: [[p.text for p in doc._.phrases] for doc in ranker.pipe(texts)],
    }
    for name, run in systems.items():
        started, found = time.process_time(), run()
        cost = 1000 * (time.process_time() - started) / len(texts)
        f1 = score_keyphrases(zip(gold, found, strict=True))["at_10"]["f"]
        print(f"{name}: F1@10 {100 * f1:.1f}, {cost:.0f} ms of CPU time per text")
