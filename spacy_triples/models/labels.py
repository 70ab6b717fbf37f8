"""What a component learns about a corpus before its first step."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Span
from spacy.training import Example

from ..annotation.gold import CUT_OFF, align_gold
from ..annotation.passages import WINDOWS, Reading, split_passages
from ..annotation.schema import UNTYPED
from ..annotation.storage import get_entities, get_triples
from ..errors import Report, TriplesError

# Below this share, triples that no passage holds are more likely slips than a kind to learn.
_MAX_CUT_OFF = 0.03


class Labels(TypedDict):
    """The labels of a corpus and the shape of its annotation.

    inherited_types, inherited_relations: Those that only an earlier corpus had.
    signatures: Every [subject type, relation, object type] that occurs.
    nesting: Every [type, type] whose entities overlap somewhere.
    cross_sentence, window: As in `Reading`.
    """

    types: list[str]
    relations: list[str]
    inherited_types: list[str]
    inherited_relations: list[str]
    signatures: list[list[str]]
    nesting: list[list[str]]
    cross_sentence: bool
    window: int


def survey(
    examples: Sequence[Example],
    *,
    symmetric: Collection[str],
    cross_sentence: bool | None,
    earlier: Labels | None,
    report: Report,
) -> Labels:
    """Collect the labels, and count in `report` what cannot be learnt as it is annotated.

    cross_sentence: None to decide from how many triples cross a sentence end.
    earlier: The labels of a model to go on from. They keep their places.
    """
    types = {entity.label_ for example in examples for entity in get_entities(example.reference)}
    if not types:
        raise TriplesError("the training data has no entities or triples; annotate some")
    relations = [t.relation for example in examples for t in get_triples(example.reference)]
    old: Mapping[str, Any] = earlier or defaultdict(list, cross_sentence=False, window=WINDOWS[0])
    modes = {old["cross_sentence"], True} if cross_sentence is None else {cross_sentence}
    readings = [Reading(mode, size) for mode in modes for size in WINDOWS if size >= old["window"]]
    reading = _choose_reading(examples, sorted(readings), len(relations))
    _align_all(examples, reading, report)
    labels = Labels(
        types=old["types"] + sorted(types.difference(old["types"])),
        relations=old["relations"] + sorted(set(relations).difference(old["relations"])),
        inherited_types=sorted(set(old["types"]) - types),
        inherited_relations=sorted(set(old["relations"]).difference(relations)),
        signatures=old["signatures"],
        nesting=old["nesting"],
        cross_sentence=reading.cross_sentence,
        window=reading.window,
    )
    add_combinations(labels, examples, symmetric)
    return labels


def _choose_reading(examples: Sequence[Example], readings: list[Reading], triples: int) -> Reading:
    """The narrowest that holds nearly as many triples as the best."""
    # In a small corpus, one slip of the sentence splitter would already pass that share.
    slips = max(_MAX_CUT_OFF * triples, min(triples // 5, 2))
    cut_off = {}
    for reading in readings:
        trial = Report()
        _align_all(examples, reading, trial)
        cut_off[reading] = trial.counts[CUT_OFF]
        if cut_off[reading] <= slips:
            return reading
    enough = min(cut_off.values()) + slips
    return next(reading for reading in readings if cut_off[reading] <= enough)


def add_combinations(
    labels: Labels, examples: Iterable[Example], symmetric: Collection[str]
) -> None:
    """Allow the signatures and nesting of some examples, so that further training can add any."""
    signatures, nesting = (
        set(map(tuple, rows)) for rows in (labels["signatures"], labels["nesting"])
    )
    for example in examples:
        entities, triples = get_entities(example.reference), get_triples(example.reference)
        types, relations = {e.label_ for e in entities}, {t.relation for t in triples}
        if unknown := types.difference(labels["types"]) | relations.difference(labels["relations"]):
            raise TriplesError(
                f"the labels {sorted(unknown)} were not in the data that the component was "
                f"initialized with; go on with `spacy-triples train --base`"
            )
        labels["inherited_types"] = [t for t in labels["inherited_types"] if t not in types]
        labels["inherited_relations"] = sorted(set(labels["inherited_relations"]) - relations)
        nesting.update(_overlapping_types(entities))
        # A span that was given several types is found under just one of them.
        types_at = defaultdict(list)
        for entity in entities:
            types_at[entity.start, entity.end].append(entity.label_)
        for subject, relation, object_ in triples:
            for first, second in product(*(types_at[s.start, s.end] for s in (subject, object_))):
                signatures.add((first, relation, second))
                if relation in symmetric:
                    signatures.add((second, relation, first))
    labels["signatures"] = list(map(list, sorted(signatures)))
    labels["nesting"] = list(map(list, sorted(nesting)))


def seen_combinations(labels: Labels) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """`Rules.allowed` and `Rules.nesting`. What an untyped entity may do, any may."""
    size = len(labels["types"])
    types = {t: slice(None) if t == UNTYPED else at for at, t in enumerate(labels["types"])}
    relations = {label: at for at, label in enumerate(labels["relations"])}
    allowed = np.zeros((size, size, len(relations)), dtype=bool)
    for subject, relation, object_ in labels["signatures"]:
        allowed[types[subject], types[object_], relations[relation]] = True
    nesting = np.zeros((size, size), dtype=bool)
    for first, second in labels["nesting"]:
        nesting[types[first], types[second]] = True
    return allowed, nesting | nesting.T


def _overlapping_types(entities: list[Span]) -> Iterator[tuple[str, str]]:
    """entities: Sorted by their start."""
    unfinished: list[Span] = []
    for entity in entities:
        unfinished = [earlier for earlier in unfinished if earlier.end > entity.start]
        yield from ((earlier.label_, entity.label_) for earlier in unfinished)
        unfinished.append(entity)


def _align_all(examples: Iterable[Example], reading: Reading, report: Report) -> None:
    for example in examples:
        report.place = repr(example.reference[:6].text[:60])
        passages = split_passages(example.predicted, reading)
        align_gold(example, passages, report)
