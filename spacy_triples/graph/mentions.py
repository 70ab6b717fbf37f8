"""Which mentions in one document are of one entity."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import permutations
from typing import NamedTuple

from ..annotation.names import PERSON, is_pronoun, name_key, type_key

# A name's key, and the key of its type.
type Identity = tuple[str, str]

TITLES = {"mr": "m", "sir": "m", "mrs": "f", "ms": "f", "miss": "f", "dr": "", "prof": ""}
_GENERATIONS = frozenset(("jr", "sr", "ii", "iii", "iv"))
_SMALL_WORDS = frozenset(("of", "&", "for", "the", "de", "on", "in", "at"))
# Words that say what kind of thing a name is, and may be left off.
_KIND = re.compile(
    r"^(?:(?:peoples? s? ?|federal )?republic|kingdom|city|town|state|province) of "
    r"| (?:group|holdings|company|university|college|fc|football club|province|airlines|band)$"
)
# A short form that fits more names than this is ambiguous without looking at them.
_MAX_NAMESAKES = 20
_LONGEST_ACRONYM = 9
# A type whose names keep their legal form.
_WHOLE = "whole"
_ORG = "ORG"


class Mention(NamedTuple):
    """label: Its entity type, as the record has it."""

    start: int
    end: int
    text: str
    label: str


def identify(
    mentions: Sequence[Mention],
    clusters: Iterable[Iterable[Sequence[int]]] = (),
    aliases: Mapping[str, str] = {},
    related: Sequence[tuple[Mention, Mention]] = (),
) -> dict[Mention, Identity]:
    """Each mention's entity, under its fullest name. A pronoun outside a cluster gets none.

    mentions: In text order.
    clusters: Coreference, as starts and ends. It outranks the names.
    aliases: From the key of a name to the name to use for it.
    related: The arguments of triples. One is not taken for a short form of the other.
    """
    own: dict[Mention, Identity] = {}
    spellings: dict[Identity, str] = {}
    for mention in mentions:
        if not is_pronoun(mention.text):
            type_ = type_key(mention.label)
            text = aliases.get(name_key(mention.text), mention.text) if aliases else mention.text
            own[mention] = identity = name_key(text, type_), type_
            spellings.setdefault(identity, text)
    for first, second in related:
        # One firm does not own itself, so here the legal forms matter.
        if own.get(first, 1) == own.get(second, 2):
            keys = {mention.text: name_key(mention.text, _WHOLE) for mention in (first, second)}
            if len(set(keys.values())) > 1 and not any(name_key(text) in aliases for text in keys):
                own |= {m: (keys[m.text], own[m][1]) for m in own if m.text in keys}
    fuller = (
        _people(spellings)
        | _first_words(spellings)
        | _without_kind(spellings)
        | _acronyms(spellings)
    )
    for pair in related if fuller else ():
        for short, full in permutations(map(own.get, pair)):
            if short in fuller and fuller[short] == full:
                del fuller[short]
    fuller = {short: fuller.get(full, full) for short, full in fuller.items()}
    found = {mention: fuller.get(identity, identity) for mention, identity in own.items()}
    by_place = defaultdict(list)
    for mention in mentions if clusters else ():
        by_place[mention[:2]].append(mention)
    for cluster in clusters:
        members = [mention for start, end in cluster for mention in by_place[start, end]]
        if named := [mention for mention in members if mention in own]:
            best = max(
                named, key=lambda m: (bool(own[m][1]), m.text[0].isupper(), len(found[m][0]))
            )
            found |= dict.fromkeys(members, found[best])
    return found


def surname(key: str) -> str:
    """The last word of a person's name, before any "Jr"."""
    words = key.split()
    return words[-2] if len(words) > 1 and words[-1] in _GENERATIONS else words[-1]


def _people(spellings: Mapping[Identity, str]) -> dict[Identity, Identity]:
    """A short form goes to the one fullest name that holds it, and stays apart if two do."""
    people = {
        (key, type_): key.split() for key, type_ in spellings if type_ == PERSON and key.strip()
    }
    # Mostly all are full names, and none ends as another does.
    if len({words[-1] for words in people.values() if len(words) > 1}) == len(people):
        return {}
    holding, genders = defaultdict(list), defaultdict(set)
    for identity, words in people.items():
        if len(words) > 1 and words[0] in TITLES:
            genders[words[-1]].add(TITLES[words.pop(0)])
        for word in {words[0], surname(" ".join(words))}:
            holding[word].append(identity)
    fuller = {}
    for identity, words in people.items():
        namesakes = holding[surname(" ".join(words))]
        # Mrs. Smith is often named beside her husband.
        is_unsure = identity[0].startswith("mrs ") or genders[words[-1]] >= {"m", "f"}
        if len(namesakes) > _MAX_NAMESAKES or is_unsure:
            continue
        longer = [other for other in namesakes if _shortens(words, people[other])]
        fullest = [a for a in longer if not any(_shortens(people[a], people[b]) for b in longer)]
        if len({tuple(people[other]) for other in fullest}) == 1:
            fuller[identity] = min(fullest, key=lambda other: len(other[0]))
        elif not fullest and (bare := (" ".join(words), identity[1])) in people:
            fuller[identity] = bare
    return fuller


def _shortens(short: Sequence[str], full: Sequence[str]) -> bool:
    if len(short) == 1:
        return len(full) > 1 and short[0] in (full[0], surname(" ".join(full)))
    if short[-1] != full[-1] or short == full or len(short) > len(full):
        return False
    rest = iter(full)
    return all(any(word in (other, other[0]) for other in rest) for word in short)


def _without_kind(spellings: Mapping[Identity, str]) -> dict[Identity, Identity]:
    """As "Brightline" for "Brightline Group", if both are of one type."""
    fitting = defaultdict(list)
    for key, type_ in spellings:
        if type_ not in (PERSON, "") and (short := _KIND.sub("", key)) != key:
            fitting[short, type_].append((key, type_))
    return {short: own[0] for short, own in fitting.items() if len(own) == 1 and short in spellings}


def _first_words(spellings: Mapping[Identity, str]) -> dict[Identity, Identity]:
    """As "Northwind" after "Northwind Systems". "Google Cloud" after "Google" is another thing."""
    fitting = defaultdict(list)
    for key, type_ in spellings:
        if type_ == _ORG:
            fitting[key.partition(" ")[0]].append((key, type_))
    # The "O'Neil" of "O'Neil & Co" may be its founder.
    return {
        own[1]: own[0]
        for word, own in fitting.items()
        if own[1:] == [(word, _ORG)] and not own[0][0].startswith(f"{word} & ")
    }


def _acronyms(spellings: Mapping[Identity, str]) -> dict[Identity, Identity]:
    short = [own for own, text in spellings.items() if _is_acronym(own, text)]
    expansions = defaultdict(set)
    for identity, text in spellings.items() if short else ():
        if identity[1] != PERSON and len(words := name_key(text, _WHOLE).split()) > 1:
            for own in (words, identity[0].split()):
                expansions["".join(word[0] for word in own)].add(identity)
                expansions["".join(w[0] for w in own if w not in _SMALL_WORDS)].add(identity)
    fitting = (
        (own, [other for other in expansions[own[0]] if own[1] in ("", other[1])]) for own in short
    )
    return {own: others[0] for own, others in fitting if len(others) == 1}


def _is_acronym(identity: Identity, text: str) -> bool:
    key, type_ = identity
    is_short = type_ != PERSON and len(key) < _LONGEST_ACRONYM and key.isalpha()
    return is_short and sum(map(str.isupper, text)) >= max(len(key) - 1, 2)
