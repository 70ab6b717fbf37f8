"""From a few known pairs to the patterns that join them, and from those to more pairs."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import product
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..annotation.names import name_key
from ..annotation.records import Record
from .rules import GAP

type Pair = tuple[str, str]

_MAX_BETWEEN = 7
# How much a pair that nothing is known of counts against a pattern, beside one that is wrong.
_UNKNOWN_WEIGHT = 0.02
_MIN_CONFIDENCE = 0.1
# These join the items of any list, or end a sentence.
_UNTELLING = frozenset(("and", "or", "nor", "."))


class Ranked(NamedTuple):
    """known: How many of the pattern's pairs are known.
    wrong: How many have a name on the other side than it mostly has.
    """

    pattern: str
    known: int
    wrong: int
    pairs: int

    @property
    def confidence(self) -> float:
        """From 0 to 1. It is lower than its precision where few pairs are known."""
        unknown = self.pairs - self.known - self.wrong
        return self.known / (self.known + self.wrong + _UNKNOWN_WEIGHT * unknown + 0.5)

    @property
    def merit(self) -> float:
        """Riloff's measure: it needs both precision and support."""
        return self.confidence * math.log2(1 + self.known)


class Round(NamedTuple):
    """The patterns that a round added for a relation, and the new pairs that they gave."""

    number: int
    relation: str
    patterns: list[Ranked]
    pairs: list[Pair]

    def entries(self) -> Iterator[Record]:
        """For `triple_ruler`."""
        for own in self.patterns:
            entry = {"relation": self.relation, "pattern": own.pattern}
            yield entry | {
                "score": round(own.confidence, 2),
                "round": self.number,
                "pairs": own.pairs,
            }


def index_pairs(docs: Iterable[Doc]) -> dict[str, set[Pair]]:
    """Each pattern that joins two near entities somewhere, with all the pairs that it joins."""
    index = defaultdict(set)
    for doc in docs:
        entities = doc.ents
        for at, first in enumerate(entities):
            for second in entities[at + 1 : at + 3]:
                pair = name_key(first.text), name_key(second.text)
                for before, between, after in _contexts(first, second) if len({*pair}) > 1 else ():
                    for role, own in (("", pair), (":object", pair[::-1])):
                        slots = f"{{{first.label_}{role}}}", f"{{{second.label_}}}"
                        words = *before, slots[0], *between, slots[1], *after
                        index[" ".join(words)].add(own)
    return dict(index)


def _contexts(first: Span, second: Span) -> Iterator[tuple[list[str], list[str], list[str]]]:
    """The words between, alone and with the word before or after."""
    doc = first.doc
    if second.start - first.end > _MAX_BETWEEN:
        return
    before, between, after = (
        [token.lower_ for token in span if not token.is_space]
        for span in (
            doc[max(first.start - 1, 0) : first.start],
            doc[first.end : second.start],
            doc[second.end : second.end + 1],
        )
    )
    if between and _UNTELLING.isdisjoint(between) and all(map(_is_plain, between)):
        for left, right in product({(), tuple(before)}, {(), tuple(after)}):
            if not (left and right) and all(map(_is_plain, left + right)):
                yield list(left), between, list(right)


def _is_plain(word: str) -> bool:
    """Whether a typed pattern can hold it as it is."""
    return word != GAP and not set(word) & set("{}|?!")


def bootstrap(
    index: Mapping[str, set[Pair]],
    seeds: Mapping[str, set[Pair]],
    *,
    rounds: int = 3,
    top_k: int = 2,
    min_support: int = 2,
) -> Iterator[Round]:
    """In each round, each relation takes its `top_k` best patterns that bring a new pair.

    min_support: How many known pairs a pattern must join.
    """
    known = {relation: set(pairs) for relation, pairs in seeds.items()}
    joining = defaultdict(set)
    for pattern, pairs in index.items():
        for pair in pairs:
            joining[pair].add(pattern)
    for number, relation in product(range(1, rounds + 1), known):
        own = known[relation]
        rivals = {pair for pairs in seeds.values() for pair in pairs} - own
        support = Counter(pattern for pair in own for pattern in joining.get(pair, ()))
        leaning, gains, ranked = _leaning(own), {}, []
        for pattern in (pattern for pattern, count in support.items() if count >= min_support):
            pairs, inner = index[pattern], _leaning(index[pattern])
            gains[pattern] = {
                (a, b)
                for a, b in pairs - own - rivals
                if inner[a] > 0 > inner[b] and leaning[a] >= 0 >= leaning[b]
            }
            wrong = len(pairs) - support[pattern] - len(gains[pattern])
            ranked.append(Ranked(pattern, support[pattern], wrong, len(pairs)))
        added, new = list[Ranked](), set[Pair]()
        for best in sorted(ranked, key=lambda r: (-r.merit, len(r.pattern), r.pattern)):
            # The first pattern needs only its seeds: so few cannot make any pattern look sure.
            is_good = gains[best.pattern] - new and best.confidence >= _MIN_CONFIDENCE
            if len(added) < top_k and (is_good or (number == 1 and not added)):
                added.append(best)
                new |= gains[best.pattern]
        own |= new
        if added:
            yield Round(number, relation, added, sorted(new))


def _leaning(pairs: Collection[Pair]) -> Counter[str]:
    """How much more often each name is a subject than an object. In a list, it is both."""
    leaning = Counter(subject for subject, _ in pairs)
    leaning.subtract(object_ for _, object_ in pairs)
    return leaning
