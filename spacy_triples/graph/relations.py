"""What two phrases for one relation have in common."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache

from ..errors import TriplesError

_BE = frozenset(("be", "am", "is", "are", "was", "were", "been", "being"))
_AUXILIARIES = _BE | {"has", "have", "had", "do", "does", "did"}
_FILLERS = frozenset(("a", "an", "the", "also", "then", "later", "now", "currently", "recently"))
_NEGATIONS = {"never": "not", "ca": "can", "wo": "will"}
# Irregular forms, and verbs that mean the same whatever their arguments.
_ALIKE = (
    "buy bought acquire purchase",
    "founded founds founding co-founded cofounded establish",
    "lead led",
    "meet met",
    "run ran",
    "go goes went gone",
    "live reside",
    "marry wed",
    "based headquartered",
    "located situated",
    "build built construct",
    "write wrote written",
    "say said",
    "sell sold",
    "make made",
    "win won",
    "hold held",
    "leave left",
    "pay paid",
    "take took taken",
    "give gave given",
    "become became",
    "begin began begun",
    "have has had",
)
# After these, "by" gives an amount and not a doer.
_CHANGES = "increase decrease reduce raise lower cut extend delay"


def _stem(word: str) -> str:
    """Without the ending of a tense. A stemmer would also join "officer" and "office"."""
    bare = re.sub(r"(?<=\w\w)(?:ies|ied|y|ed|ing|es|e|(?<!s)s)$", "", word)
    return re.sub(r"(\w)\1$", r"\1", bare)


_HEADS = {_stem(word): group.split()[0] for group in _ALIKE for word in group.split()}


@lru_cache(maxsize=1 << 16)
def relation_key(phrase: str, is_typed: bool = False) -> tuple[str, bool]:
    """A key without tense or articles, and whether the phrase is a passive with "by".

    Negation, modal verbs and other passives stay distinct.
    is_typed: A user typed it, and means a passive by "founded by". In a text, "passed by" is none.
    """
    plain = re.sub(r"n't|(?<=\bcan)not", " not", phrase.casefold().replace("’", "'"))
    listed = re.findall(r"[\w'-]+", plain.replace("_", " "))
    words = [_NEGATIONS.get(word, word) for word in listed if word not in _FILLERS]
    negation, words = ["not"] * ("not" in words), [word for word in words if word != "not"]
    is_by = len(words) > 1 and words[-1] == "by" and not words[-2].endswith(("s", "ing"))
    is_by = is_by and (is_typed or not _BE.isdisjoint(words))
    is_by = is_by and _stem(words[-2]) not in map(_stem, _CHANGES.split())
    words, kept = words[: -1 if is_by else None], []
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if word in _BE:
            kept += [] if is_by or following.endswith("ing") else ["be"]
        elif word not in _AUXILIARIES or following in ("", "to"):
            # "found" is mostly of "find", but shares its stem with "founded".
            kept.append("find" if word == "found" else _HEADS.get(_stem(word), _stem(word)))
    return " ".join(negation + kept) or phrase, is_by


def query_keys(phrase: str) -> tuple[set[str], bool]:
    """As `relation_key` for a typed phrase, in which "found" may be of "find" or of "founded"."""
    key, is_by = relation_key(phrase, True)
    return {key, relation_key(re.sub(r"(?i)\bfound\b", "founded", phrase), True)[0]}, is_by


def name_relations(
    phrases: Counter[str], labels: Iterable[str], schema: Mapping[str, Iterable[str]]
) -> dict[str, tuple[str, bool]]:
    """The relation of each open phrase and fixed label, and whether its arguments swap for it.

    schema: The phrases of each of the user's relations. Others get their commonest phrase.
    """
    named: dict[str, tuple[str, bool]] = {}
    for relation, own in schema.items():
        for phrase in (relation, *own):
            key, is_by = relation_key(phrase, phrase != relation)
            if named.setdefault(key, (relation, is_by))[0] != relation:
                raise TriplesError(
                    f"{phrase!r} is given for {named[key][0]} and {relation}; keep one"
                )
            named.setdefault(relation_key(phrase)[0], (relation, False))
    found = {label: (label, False) for label in labels}
    mapped = [label for label in found if relation_key(label)[0] in named]
    for phrase in (*mapped, *(phrase for phrase, _ in phrases.most_common())):
        key, is_by = relation_key(phrase)
        relation, is_named_by = named.setdefault(key, (phrase, is_by))
        found[phrase] = relation, is_by != is_named_by
    return found
