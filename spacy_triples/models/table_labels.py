"""What `epre` learns about a corpus before its first step."""

from collections.abc import Collection, Iterable, Iterator
from typing import TypedDict

from spacy.tokens import Span
from spacy.training import Example

from ..annotation.gold import CUT_OFF, align_gold
from ..annotation.passages import split_passages
from ..annotation.storage import get_entities, get_triples
from ..errors import Report, TriplesError

# Below this share, triples that cross a sentence end are more likely slips of the splitter.
_CROSS_SENTENCE_SHARE = 0.03


class TableLabels(TypedDict):
    """The labels of a corpus and the shape of its annotation.

    signatures: Every [subject type, relation, object type] that occurs.
    nesting: Every [type, type] whose entities overlap somewhere.
    cross_sentence: Whether to read across sentence ends.
    """

    types: list[str]
    relations: list[str]
    signatures: list[list[str]]
    nesting: list[list[str]]
    cross_sentence: bool


def survey(
    examples: Iterable[Example],
    *,
    symmetric: Collection[str],
    cross_sentence: bool | None,
    report: Report,
) -> TableLabels:
    """Collect the labels, and count in `report` what cannot be learnt as it is annotated.

    cross_sentence: None to decide from how many triples cross a sentence end.
    """
    examples = list(examples)
    total = sum(len(get_triples(example.reference)) for example in examples)
    if not total:
        raise TriplesError(
            "the training data has no triples; write it with `spacy-triples convert`, or save a "
            "DocBin with store_user_data=True, and read it with spacy_triples.Corpus.v1"
        )
    if cross_sentence is None:
        trial = Report()
        _align_all(examples, False, trial)
        cross_sentence = trial.counts[CUT_OFF] > _CROSS_SENTENCE_SHARE * total
    _align_all(examples, cross_sentence, report)
    labels = TableLabels(
        types=sorted({e.label_ for example in examples for e in get_entities(example.reference)}),
        relations=sorted({t.relation for ex in examples for t in get_triples(ex.reference)}),
        signatures=[],
        nesting=[],
        cross_sentence=cross_sentence,
    )
    add_combinations(labels, examples, symmetric)
    return labels


def add_combinations(
    labels: TableLabels, examples: Iterable[Example], symmetric: Collection[str]
) -> None:
    """Allow the signatures and nesting of some examples, so that further training can add any."""
    signatures, nesting = (
        set(map(tuple, rows)) for rows in (labels["signatures"], labels["nesting"])
    )
    for example in examples:
        entities, triples = get_entities(example.reference), get_triples(example.reference)
        unknown = {entity.label_ for entity in entities}.difference(labels["types"])
        unknown |= {triple.relation for triple in triples}.difference(labels["relations"])
        if unknown:
            raise TriplesError(
                f"the labels {sorted(unknown)} were not in the data that the component was "
                f"initialized with; initialize it with data that has every label"
            )
        nesting.update(_overlapping_types(entities))
        for subject, relation, object_ in triples:
            signatures.add((subject.label_, relation, object_.label_))
            if relation in symmetric:
                signatures.add((object_.label_, relation, subject.label_))
    labels["signatures"] = list(map(list, sorted(signatures)))
    labels["nesting"] = list(map(list, sorted(nesting)))


def _overlapping_types(entities: list[Span]) -> Iterator[tuple[str, str]]:
    """entities: Sorted by their start."""
    unfinished: list[Span] = []
    for entity in entities:
        unfinished = [earlier for earlier in unfinished if earlier.end > entity.start]
        yield from ((earlier.label_, entity.label_) for earlier in unfinished)
        unfinished.append(entity)


def _align_all(examples: list[Example], cross_sentence: bool, report: Report) -> None:
    for example in examples:
        report.place = repr(example.reference[:6].text)
        passages = split_passages(example.predicted, cross_sentence=cross_sentence)
        align_gold(example, passages, report)
