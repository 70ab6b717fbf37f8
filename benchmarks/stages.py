"""Each stage of a two-stage method alone, scored as its paper does."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import permutations
from statistics import fmean
from typing import Any

from spacy.language import Language
from spacy.scorer import PRFScore
from spacy.tokens import Doc, Span
from spacy.training import Example

from spacy_triples.annotation.gold import align_gold
from spacy_triples.annotation.passages import split_passages
from spacy_triples.annotation.storage import OBJECTS, RELATIONS, SUBJECTS, get_entities, get_triples
from spacy_triples.decoding.bio import Tagged
from spacy_triples.errors import Report
from spacy_triples.pipeline.masked_pair_classifier import Pair
from spacy_triples.scoring.matching import place
from spacy_triples.training.evaluate import predict


def stage_scores(nlp: Language, gold: Sequence[Doc]) -> dict[str, float]:
    """F1 by what was scored; nothing for a method of one stage."""
    if "bio_pair_tagger" in nlp.pipe_names:
        return _tagger(nlp, gold)
    return _cpie(nlp, gold) if "masked_pair_classifier" in nlp.pipe_names else {}


def _tagger(nlp: Language, gold: Sequence[Doc]) -> dict[str, float]:
    first, second = _stages(nlp)
    arguments = PRFScore()
    with nlp.select_pipes(enable=["transformer", first.name]):
        examples = predict(nlp, gold)
    for example in examples:
        doc = example.predicted
        doc.spans[RELATIONS] = [
            Span(doc, start, end, relation)
            for passage, own in _passages(example, second)
            for start, end in [passage.extent()]
            for relation in {triple[1] for triple in own.triples}.intersection(second.labels)
        ]
        found, stated = (
            {(t.relation, role, t.spans[role].text) for t in get_triples(d) for role in range(2)}
            for d in (second(doc), example.reference)
        )
        arguments.score_set(found, stated)
    relations = first.score(examples, labels=first.labels)["relations_f"]
    return {"relations": relations, "arguments of gold relations": arguments.fscore}


def _cpie(nlp: Language, gold: Sequence[Doc]) -> dict[str, float]:
    first, second = _stages(nlp)
    with nlp.select_pipes(disable=[second.name]):
        examples = predict(nlp, gold)
    scores = {"spans, macro": first.score(examples)["arguments_f"]}
    lookup = {(a, b): relation for a, relation, b in second.label_data["signatures"]}
    stated, types = dict(_gold_pairs(examples, second)), second.entity_labels
    pairs = {id(pair): pair for pair in stated.values()}
    docs = [example.predicted for example in examples]
    ours = {
        id(p): second.labels[probs.argmax()] for p, probs in second.classify(docs, pairs.values())
    }
    looked_up = {
        at: lookup.get((types[p.subject.label], types[p.object.label])) for at, p in pairs.items()
    }
    for name, guesses in (("gold pairs", ours), ("gold pairs by lookup", looked_up)):
        scores[f"{name}, macro"] = _macro([(key[-1], guesses[id(p)]) for key, p in stated.items()])
    return scores | _all_pairs(examples, second, lookup)


def _all_pairs(
    examples: Sequence[Example], second: Any, lookup: dict[tuple[str, str], str]
) -> dict[str, float]:
    ours, looked_up = PRFScore(), PRFScore()
    for example in examples:
        reference, doc = example.reference, example.predicted
        entities = [e for e in get_entities(reference) if e.label_ in second.entity_labels]
        spans = (doc.char_span(*place(e), e.label_, alignment_mode="expand") for e in entities)
        doc.spans[SUBJECTS] = doc.spans[OBJECTS] = list(filter(None, spans))
        found, stated = (
            {(place(a), relation, place(b)) for a, relation, b in get_triples(d)}
            for d in (second(doc), reference)
        )
        ours.score_set(found, stated)
        guessed = {
            (place(a), relation, place(b))
            for a, b in permutations(entities, 2)
            if (relation := lookup.get((a.label_, b.label_)))
        }
        looked_up.score_set(guessed, stated)
    return {"all pairs of gold mentions": ours.fscore, "all pairs by lookup": looked_up.fscore}


def _gold_pairs(examples: Sequence[Example], second: Any) -> Iterator[tuple[tuple[Any, ...], Pair]]:
    """Under a key that ends in the relation, and is the same in overlapping windows."""
    types = second.entity_labels
    for at, example in enumerate(examples):
        for passage, gold in _passages(example, second):
            spans = {c: Tagged(c[0], c[1], types.index(t)) for c, t in gold.entities if t in types}
            for a, relation, b, _ in gold.triples:
                if a in spans and b in spans:
                    key = at, passage.extent(*a), passage.extent(*b), relation
                    yield key, Pair(at, passage, spans[a], spans[b])


def _macro(outcomes: Sequence[tuple[str, str | None]]) -> float:
    right = Counter(label for label, guess in outcomes if label == guess)
    gold, found = (Counter(side) for side in zip(*outcomes, strict=True))
    return fmean(2 * right[label] / (gold[label] + found[label]) for label in gold)


def _passages(example: Example, pipe: Any) -> Iterator[Any]:
    passages = split_passages(example.predicted, pipe.reading)
    return zip(passages, align_gold(example, passages, Report()), strict=True)


def _stages(nlp: Language) -> list[Any]:
    return [pipe for _, pipe in nlp.pipeline[1:3]]
