"""The F1 that the pair tagger would reach with gold tags, by each pairing rule.

python -m benchmarks.pairing CORPUS...
"""

from collections.abc import Iterable, Iterator
from typing import get_args

import numpy as np
import typer
from spacy.scorer import PRFScore

from scripts.corpora import get_corpus
from spacy_triples.annotation.gold import PassageGold, align_gold
from spacy_triples.annotation.passages import Reading, split_passages
from spacy_triples.cli._shared import blank_pipeline, read_data
from spacy_triples.decoding.bio import decode_spans
from spacy_triples.decoding.pairing import Pairing, pair_up, role_tags
from spacy_triples.errors import Report
from spacy_triples.models.labels import survey
from spacy_triples.training.corpus import make_examples


def _golds(name: str) -> Iterator[tuple[int, PassageGold]]:
    corpus = get_corpus(name)
    nlp = blank_pipeline(corpus.lang)
    examples = list(make_examples(nlp, read_data(nlp, corpus.converted("train"))))
    labels = survey(examples, symmetric=(), cross_sentence=None, earlier=None, report=Report())
    for example in examples:
        passages = split_passages(
            example.predicted, Reading(labels["cross_sentence"], labels["window"])
        )
        lengths = (len(passage.tokens) for passage in passages)
        yield from zip(lengths, align_gold(example, passages, Report()), strict=True)


def ceilings(golds: Iterable[tuple[int, PassageGold]]) -> dict[str, float]:
    """From passages, each with its length: the triples go to tags, and back by each rule."""
    scores = {rule: PRFScore() for rule in get_args(Pairing)}
    for length, gold in golds:
        for relation, tags in role_tags(gold.triples, length, ())[0].items():
            (spans,) = decode_spans(np.eye(5)[tags][None], np.array([length]), np.zeros((6, 6)))
            stated = {(a, b) for a, label, b, _ in gold.triples if label == relation}
            for rule, score in scores.items():
                score.score_set({(a[:2], b[:2]) for a, b in pair_up(spans, rule)}, stated)
    return {rule: round(100 * score.fscore, 1) for rule, score in scores.items()}


def main(corpora: list[str]) -> None:
    """Measure on the training sets, which the workflow must have converted."""
    for name in corpora:
        print(name, ceilings(_golds(name)))


if __name__ == "__main__":
    typer.run(main)
