"""Micro-averaged scores of triples, against all gold triples and by character offsets."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import partial
from typing import Any

from spacy.scorer import PRFScore
from spacy.tokens import Span
from spacy.training import Example
from spacy.util import registry

from ..annotation.storage import get_entities, get_triples, has_triples_set
from ..annotation.triple import Triple

# What must agree, besides the relation, for two arguments to count as the same.
MATCHINGS: dict[str, Callable[[Span], Any]] = {
    "strict": lambda span: (span.start_char, span.end_char, span.label_),
    "boundaries": lambda span: (span.start_char, span.end_char),
    "string": lambda span: " ".join(span.text.split()),
}


@registry.scorers("spacy_triples.triples_scorer.v1")
def make_triples_scorer(prefix: str = "triples") -> Callable[..., dict[str, Any]]:
    """prefix: Starts each score's name. Two extractors in one pipeline need different ones."""
    return partial(_score_with_prefix, prefix)


def _score_with_prefix(prefix: str, examples: Iterable[Example], **options: Any) -> dict[str, Any]:
    scores = score_triples(examples, **options)
    flat = {f"{prefix}_per_relation": scores.pop("per_relation")}
    for name, score in scores.items():
        flat |= {f"{prefix}_{name}_{part}": score[part] for part in "prf"}
    return flat


def score_triples(
    examples: Iterable[Example], *, source: str | None = None, symmetric: Collection[str] = ()
) -> dict[str, Any]:
    """Scores for each matching, for entities, and (strict) per relation.

    Examples whose reference has no triples set are left out.

    source: Count only the triples of this component.
    symmetric: Relations that match in either direction.
    """
    totals = {name: PRFScore() for name in (*MATCHINGS, "entities")}
    per_relation: dict[str, PRFScore] = defaultdict(PRFScore)
    for example in examples:
        if not has_triples_set(example.reference):
            continue
        gold = get_triples(example.reference)
        found = [t for t in get_triples(example.predicted) if source in (None, t.source)]
        for name, identify in MATCHINGS.items():
            found_keys, gold_keys = (_keys(side, identify, symmetric) for side in (found, gold))
            totals[name].score_set(found_keys, gold_keys)
            if name == "strict":
                for key in found_keys | gold_keys:
                    per_relation[key[0]].score_set(found_keys & {key}, gold_keys & {key})
        found_entities, gold_entities = (
            set(map(MATCHINGS["strict"], get_entities(doc)))
            for doc in (example.predicted, example.reference)
        )
        totals["entities"].score_set(found_entities, gold_entities)
    return {name: _summary(score) for name, score in totals.items()} | {
        "per_relation": {label: _summary(per_relation[label]) for label in sorted(per_relation)}
    }


def _keys(
    triples: Iterable[Triple], identify: Callable[[Span], Any], symmetric: Collection[str]
) -> set[tuple[Any, ...]]:
    keys = set()
    for subject, relation, object_ in triples:
        arguments = [identify(subject), identify(object_)]
        keys.add((relation, *(sorted(arguments) if relation in symmetric else arguments)))
    return keys


def _summary(score: PRFScore) -> dict[str, float]:
    return {**score.to_dict(), "gold": score.tp + score.fn}
