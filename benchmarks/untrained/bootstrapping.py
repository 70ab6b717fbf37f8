"""What five seeds of a relation lead to in the raw text of a labelled corpus."""

import json
import random
from collections import defaultdict
from pathlib import Path
from statistics import median

import spacy

from spacy_triples.annotation.names import name_key
from spacy_triples.openie.bootstrap import bootstrap, index_pairs
from spacy_triples.pipeline._untrained import PARSER

_SEEDS, _DRAWS = 5, 10


def bootstrapping(corpus: Path, relation: str = "/location/location/contains") -> None:
    """CORPUS is in CasRel's format. The seeds are drawn from the pairs that stand near."""
    records, labelled = json.loads(corpus.read_bytes()), defaultdict(set)
    for subject, label, object_ in (triple for own in records for triple in own["triple_list"]):
        labelled[label].add((name_key(subject), name_key(object_)))
    names = {name for pairs in labelled.values() for pair in pairs for name in pair}
    nlp = spacy.load(PARSER, enable=["ner"])
    index = index_pairs(nlp.pipe(dict.fromkeys(record["text"] for record in records)))
    right = labelled[relation]
    pool, rows = sorted(right & set().union(*index.values())), []
    for draw in range(_DRAWS):
        seeds = {relation: set(random.Random(draw).sample(pool, _SEEDS))}
        new = {pair for own in bootstrap(index, seeds) for pair in own.pairs}
        judged = {pair for pair in new if names.issuperset(pair)}
        print(f"draw {draw}: {len(new)} new pairs, {len(new & right)} labelled so")
        if judged:
            rows.append((len(new), len(new & right) / len(new), len(judged & right) / len(judged)))
    count, precision, among_named = map(median, zip(*rows, strict=True))
    print(f"{len(rows)} draws found any. Their medians: {count} pairs, precision {precision:.2f},")
    print(f"and {among_named:.2f} among the pairs whose names both occur in some label")
