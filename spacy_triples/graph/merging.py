"""Joining the entities and the facts of many documents."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import chain
from operator import attrgetter
from typing import Any

from ..annotation.names import PERSON, is_pronoun, name_key, tidy
from ..errors import Report
from .mentions import TITLES, Identity, Mention, identify, surname
from .parts import Edge, Evidence, Node
from .relations import name_relations, relation_key
from .sentences import Sentences

_OPEN_SOURCES = ("reverb", "ollie", "open_ie_tagger")
_DESCRIPTION = re.compile(r"(?i:the|this|that|these|those|his|her|its|their) [a-z ]+$")
# An Identity, and for a lone name of a person or a description the number of its document; else 0.
type _Key = tuple[str, str, int]


class Merger:
    """Takes records one by one, and keeps of each only its facts and their sentences."""

    def __init__(self, aliases: Mapping[str, str], threshold: float, report: Report) -> None:
        self._aliases = {name_key(alias): name for alias, name in aliases.items()}
        self._chosen = {name_key(name): name for name in aliases.values()}
        self._threshold, self._report = threshold, report
        self.symmetric: set[str] = set()
        self._documents = 0
        self._numbers: dict[_Key, int] = {}
        self._spellings: list[list[str]] = []
        self._labels: list[str] = []
        self._facts: list[tuple[int, str, int, Evidence]] = []
        self._phrases: Counter[str] = Counter()
        self._relations: dict[str, str] = {}
        self._expansions: dict[Identity, set[Identity]] = defaultdict(set)
        self._bearers: dict[str, set[str]] = defaultdict(set)

    def add(self, record: Mapping[str, Any]) -> None:
        """record: As `read_records` gives it."""
        self._documents += 1
        triples = [triple for triple in record["triples"] if triple["score"] >= self._threshold]
        if not triples:
            return
        pairs = [(_mention(triple["subject"]), _mention(triple["object"])) for triple in triples]
        numbers = self._number(record, pairs)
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
        nodes = self._nodes()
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

    def _number(
        self, record: Mapping[str, Any], pairs: list[tuple[Mention, Mention]]
    ) -> dict[Mention, int]:
        """Entities outside triples count too: one may be the full name."""
        clusters, text = record.get("clusters") or (), record["text"]
        mentions = dict.fromkeys([*chain.from_iterable(pairs), *map(_mention, record["entities"])])
        known = {mention[:2] for mention in mentions} if clusters else set()
        places = (place for cluster in clusters for place in cluster if tuple(place) not in known)
        mentions |= dict.fromkeys(Mention(a, b, text[a:b], "") for a, b in places)
        numbers = {}
        for mention, identity in identify(list(mentions), clusters, self._aliases, pairs).items():
            name, type_ = identity
            is_lone = type_ == PERSON and _is_lone(name) and name not in self._chosen
            is_local = is_lone or (
                not type_
                and _DESCRIPTION.match(mention.text)
                and mention.text.casefold().endswith(name)
            )
            key = name, type_, self._documents if is_local else 0
            if (number := self._numbers.get(key)) is None:
                number = self._numbers[key] = len(self._labels)
                self._spellings.append([])
                self._labels.append(tidy(mention.label) if type_ else "")
                if type_ == PERSON and not is_lone and name.strip():
                    self._bearers[surname(name)].add(name)
                    self._bearers[name.split()[0]].add(name)
            numbers[mention] = number
            if mention.text not in self._spellings[number] and not is_pronoun(mention.text):
                self._spellings[number].append(mention.text)
            if mention.text.isupper() and (short := name_key(mention.text, type_)) != name:
                self._expansions[short, type_].add(identity)
        return numbers

    def _nodes(self) -> list[Node]:
        """The node of each number."""
        types = defaultdict(list)
        for name, type_, document in self._numbers:
            if type_ and not document:
                types[name].append(type_)
        groups = defaultdict(list)
        for (name, type_, document), number in self._numbers.items():
            if len(expansions := self._expansions.get((name, type_), ())) == 1 and not document:
                name, type_ = next(iter(expansions))
            # "turkey" is not Turkey.
            is_name = not (document or self._spellings[number][:1] == [name])
            if not type_ and is_name and len(types.get(name, ())) == 1:
                type_ = types[name][0]
            # "Smith" in two documents is one person, unless several are known to bear the name.
            is_shared = document and (not type_ or len(self._bearers.get(surname(name), ())) > 1)
            groups[name, type_, document if is_shared else 0].append(number)
        nodes: list[Any] = [None] * len(self._labels)
        taken: Counter[str] = Counter()
        for (key, type_, _), numbers in groups.items():
            spellings = {tidy(text): 0 for at in numbers for text in self._spellings[at]}
            best = self._chosen.get(key) or min(spellings, key=lambda s: _rank(s, key, type_))
            name = best = tidy(best) or "?"
            while taken[name]:
                taken[best] += 1
                name = f"{best} ({taken[best]})"
            taken[name] += 1
            label = max((self._labels[at] for at in numbers), key=bool)
            node = Node(name, label, tuple(text for text in spellings if text != name))
            for at in numbers:
                nodes[at] = node
        return nodes


def _mention(span: Mapping[str, Any]) -> Mention:
    return Mention(span["start"], span["end"], span["text"], span["label"])


def _is_lone(name: str) -> bool:
    words = name.split()
    return len(words) == 1 or (len(words) == 2 and words[0] in TITLES)


def _rank(spelling: str, key: str, type_: str) -> tuple[bool, ...]:
    """The full name as people write it comes first."""
    is_possessive = spelling.endswith(("'s", "’s", "'", "’"))
    is_odd = spelling.isupper() or spelling[:1].islower()
    return name_key(spelling, type_) != key, is_possessive, is_odd


def _distinct(evidence: list[Evidence]) -> list[Evidence]:
    """Two extractors that found the same mentions have found one statement."""
    if len(evidence) == 1:
        return evidence
    evidence.sort(key=attrgetter("score"), reverse=True)
    by_place: dict[tuple[Any, ...], Evidence] = {}
    for found in evidence:
        by_place.setdefault((*found[:5], found.sentence), found)
    return list(by_place.values())
