"""What two phrases for one relation have in common."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache

from Stemmer import Stemmer

_BE = frozenset(("be", "am", "is", "are", "was", "were", "been", "being"))
_AUXILIARIES = _BE | {"has", "have", "had", "do", "does", "did"}
_FILLERS = frozenset(("a", "an", "the", "also", "then", "later", "now", "currently", "recently"))
_NEGATIONS = {"n't": "not", "never": "not", "ca": "can", "wo": "will"}
# Irregular forms, and verbs that mean the same whatever their arguments.
_ALIKE = (
    "buy bought acquire purchase",
    "founded founds founding co-founded cofounded establish",
    "lead led head",
    "live reside",
    "marry wed",
    "based headquartered",
    "located situated",
    "build built construct",
    "write wrote written author",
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
_stem = Stemmer("english").stemWord
_HEADS = {_stem(word): group.split()[0] for group in _ALIKE for word in group.split()}


@lru_cache(maxsize=1 << 16)
def relation_key(phrase: str) -> tuple[str, bool]:
    """A key without tense or articles, and whether the phrase is a passive with "by".

    Negation, modal verbs and other passives stay distinct.
    """
    plain = phrase.casefold().replace("’", "'").replace("n't", " n't").replace("_", " ")
    words = [_NEGATIONS.get(w, w) for w in re.findall(r"[\w'-]+", plain) if w not in _FILLERS]
    negation, words = ["not"] * ("not" in words), [word for word in words if word != "not"]
    is_by = words[-1:] == ["by"] and len(words) > 1
    kept = []
    for word, following in zip(words[: -1 if is_by else None], [*words[1:], ""], strict=False):
        if word in _BE:
            kept += [] if is_by or following.endswith("ing") else ["be"]
        elif word not in _AUXILIARIES or not following:
            # "found" is mostly of "find", but shares its stem with "founded".
            kept.append("find" if word == "found" else _HEADS.get(_stem(word), _stem(word)))
    return " ".join(negation + kept) or phrase, is_by


def name_relations(
    phrases: Counter[str], labels: Iterable[str], schema: Mapping[str, Iterable[str]]
) -> dict[str, tuple[str, bool]]:
    """The relation of each open phrase and fixed label, and whether its arguments swap for it.

    schema: The phrases of each of the user's relations. Others get their commonest phrase.
    """
    named = {
        key: (relation, is_by)
        for relation, own in schema.items()
        for key, is_by in map(relation_key, (relation, *own))
    }
    found = {label: (label, False) for label in labels}
    mapped = [label for label in found if relation_key(label)[0] in named]
    for phrase in (*mapped, *(phrase for phrase, _ in phrases.most_common())):
        key, is_by = relation_key(phrase)
        relation, is_named_by = named.setdefault(key, (phrase, is_by))
        found[phrase] = relation, is_by != is_named_by
    return found
