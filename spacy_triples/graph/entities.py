"""Which entities of many documents are one node."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from operator import itemgetter
from typing import Any

from ..annotation.names import PERSON, is_pronoun, name_key, tidy
from .mentions import TITLES, Identity, Mention, identify, surname
from .parts import Node

_DESCRIPTION = re.compile(r"(?i:the|this|that|these|those|his|her|its|their) [a-z ]+$")
_INSIDE_SENTENCE = re.compile(r"[\w,] ")
# The type of a word that has none and is written in lower case.
_COMMON = "common"
_FIELDS = itemgetter(*Mention._fields)
# An Identity, and for a lone name of a person or a description the number of its document; else 0.
type _Key = tuple[str, str, int]


def mention_of(span: Mapping[str, Any]) -> Mention:
    """span: Of a record."""
    return Mention._make(_FIELDS(span))


class Entities:
    """Numbers the entities of each record as it comes, and at the end joins numbers to nodes."""

    def __init__(self, aliases: Mapping[str, str]) -> None:
        self._aliases = {name_key(alias): name for alias, name in aliases.items()}
        self._chosen = {name_key(name): name for name in aliases.values()}
        self._documents = 0
        self._numbers: dict[_Key, int] = {}
        self._spellings: list[list[str]] = []
        self._labels: list[str] = []
        self._expansions: dict[Identity, set[Identity]] = defaultdict(set)
        self._bearers: dict[str, set[str]] = defaultdict(set)
        # Keys whose capital is their own, and not that of a sentence.
        self._proper: set[str] = set()

    def number(
        self, record: Mapping[str, Any], pairs: Sequence[tuple[Mention, Mention]]
    ) -> dict[Mention, int]:
        """pairs: The arguments of its triples. Other entities count too: one may be a full name."""
        self._documents += 1
        clusters, text = record.get("clusters") or (), record["text"]
        mentions = dict.fromkeys(chain(*pairs, map(mention_of, record["entities"])))
        if clusters:
            known = {mention[:2] for mention in mentions}
            places = (place for own in clusters for place in own if tuple(place) not in known)
            mentions |= dict.fromkeys(Mention(a, b, text[a:b], "") for a, b in places)
        numbers = {}
        for mention, identity in identify(sorted(mentions), clusters, self._aliases, pairs).items():
            numbers[mention] = self._add(mention, identity)
            is_capital = not identity[1] and not mention.text.islower()
            if is_capital and _INSIDE_SENTENCE.fullmatch(text, mention.start - 2, mention.start):
                self._proper.add(identity[0])
        for first, second in pairs:
            if first.text != second.text and first.text.lower() == second.text.lower():
                self._proper.add(name_key(first.text))
        return numbers

    def nodes(self) -> list[Node]:
        """The node of each number."""
        nodes: list[Any] = [None] * len(self._labels)
        taken: Counter[str] = Counter()
        for (key, type_, _), numbers in self._groups().items():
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

    def _add(self, mention: Mention, identity: Identity) -> int:
        (name, type_), text = identity, mention.text
        is_lone = type_ == PERSON and _is_lone(name) and name not in self._chosen
        is_own = not type_ and text.casefold().endswith(name)
        is_local = is_lone or (is_own and _DESCRIPTION.match(text))
        is_common = is_own and not is_local and text.islower() and name not in self._chosen
        key = name, _COMMON if is_common else type_, self._documents if is_local else 0
        if (number := self._numbers.get(key)) is None:
            number = self._numbers[key] = len(self._labels)
            self._spellings.append([])
            self._labels.append(tidy(mention.label) if type_ else "")
            if type_ == PERSON and not is_lone and name.strip():
                self._bearers[surname(name)].add(name)
                self._bearers[name.split()[0]].add(name)
        if text not in self._spellings[number] and not is_pronoun(text):
            self._spellings[number].append(text)
        if text.isupper() and (short := name_key(text, type_)) != name:
            self._expansions[short, type_].add(identity)
        return number

    def _groups(self) -> dict[_Key, list[int]]:
        types = defaultdict(list)
        for name, type_, document in self._numbers:
            if type_ not in ("", _COMMON) and not document:
                types[name].append(type_)
        groups = defaultdict(list)
        for (name, type_, document), number in self._numbers.items():
            if len(expansions := self._expansions.get((name, type_), ())) == 1 and not document:
                name, type_ = next(iter(expansions))
            # "Cats" at the start of a sentence are cats, but "turkey" is not Turkey.
            if type_ == _COMMON and name not in self._proper and name not in types:
                type_ = ""
            if not (type_ or document) and len(types.get(name, ())) == 1:
                type_ = types[name][0]
            # "Smith" in two documents is one person, unless several are known to bear the name.
            is_shared = document and (not type_ or len(self._bearers.get(surname(name), ())) > 1)
            groups[name, type_, document if is_shared else 0].append(number)
        return groups


def _is_lone(name: str) -> bool:
    words = name.split()
    return len(words) == 1 or (len(words) == 2 and words[0] in TITLES)


def _rank(spelling: str, key: str, type_: str) -> tuple[bool, ...]:
    """The full name as people write it comes first."""
    is_possessive = spelling.endswith(("'s", "’s", "'", "’"))
    is_odd = spelling.isupper() or spelling[:1].islower()
    return name_key(spelling, type_) != key, is_possessive, is_odd
