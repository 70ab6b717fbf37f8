"""Joining the facts of many documents."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from operator import attrgetter
from typing import Any

from ..annotation.names import tidy
from ..errors import Report
from .entities import Entities, mention_of
from .parts import Edge, Evidence, Node
from .relations import name_relations, relation_key
from .sentences import Sentences

_OPEN_SOURCES = ("reverb", "ollie", "open_ie_tagger")


class Merger:
    """Takes records one by one, and keeps of each only its facts and their sentences."""

    def __init__(self, aliases: Mapping[str, str], threshold: float, report: Report) -> None:
        self._entities = Entities(aliases)
        self._threshold, self._report = threshold, report
        self.symmetric: set[str] = set()
        self._facts: list[tuple[int, str, int, Evidence]] = []
        self._phrases: Counter[str] = Counter()
        self._relations: dict[str, str] = {}

    def add(self, record: Mapping[str, Any]) -> None:
        """record: As `read_records` gives it."""
        triples = [triple for triple in record["triples"] if triple["score"] >= self._threshold]
        if not triples:
            return
        pairs = [(mention_of(own["subject"]), mention_of(own["object"])) for own in triples]
        numbers = self._entities.number(record, pairs)
        sentences, document = Sentences(record["text"]), tidy(record["id"])
        for triple, (first, second) in zip(triples, pairs, strict=True):
            if first not in numbers or second not in numbers:
                self._report.note("left out triples with a pronoun that no coreference resolves")
                continue
            relation = self._relations.get(triple["relation"]) or tidy(triple["relation"])
            self._relations[triple["relation"]] = relation
            _, sentence = sentences.around(min(first[0], second[0]), max(first[1], second[1]))
            is_open = triple.get("predicate") or triple.get("source") in _OPEN_SOURCES
            if is_open or f" {relation} " in sentence:
                self._phrases[relation] += 1
            found = Evidence(document, *first[:2], *second[:2], float(triple["score"]), sentence)
            self._facts.append((numbers[first], relation, numbers[second], found))

    def finish(
        self, schema: Mapping[str, Iterable[str]], symmetric: Collection[str]
    ) -> tuple[list[Node], list[Edge]]:
        """The nodes that have an edge, and the edges, each in the order of first mention."""
        nodes = self._entities.nodes()
        relations = name_relations(self._phrases, self._relations.values(), schema)
        named = {relation_key(own)[0] for own, _ in relations.values()}
        if unknown := [label for label in symmetric if relation_key(label)[0] not in named]:
            self._report.place = ""
            self._report.note(f"symmetric relations that no triple has, {unknown}", len(unknown))
        keys = {relation_key(label)[0] for label in symmetric}
        self.symmetric = {own for own, _ in relations.values() if relation_key(own)[0] in keys}
        edges: dict[tuple[Node, str, Node], list[Evidence]] = defaultdict(list)
        self._facts.reverse()
        while self._facts:
            first, phrase, second, found = self._facts.pop()
            (relation, swap), subject, object_ = relations[phrase], nodes[first], nodes[second]
            if swap if relation not in self.symmetric else object_.name < subject.name:
                subject, object_ = object_, subject
                found = found.swapped()
            edges[subject, relation, object_].append(found)
        listed = [Edge(*key, _distinct(evidence)) for key, evidence in edges.items()]
        return list({node: 0 for edge in listed for node in (edge.subject, edge.object)}), listed


def _distinct(evidence: list[Evidence]) -> list[Evidence]:
    """Two extractors that found the same mentions have found one statement."""
    if len(evidence) == 1:
        return evidence
    evidence.sort(key=attrgetter("score"), reverse=True)
    by_place: dict[tuple[Any, ...], Evidence] = {}
    for found in evidence:
        by_place.setdefault((*found[:5], found.sentence), found)
    return list(by_place.values())
