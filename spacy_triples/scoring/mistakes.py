"""A model's mistakes, written out for a person to read."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from spacy.tokens import Span

from ..annotation.records import other_keys
from ..annotation.triple import Triple
from .matching import Comparison, place

_CONTEXT = 80


def describe_mistakes(comparisons: Iterable[Comparison]) -> Iterator[str]:
    """Lines that give each triple that strict matching calls missed or wrong, in its context."""
    for number, (example, sides) in enumerate(comparisons, start=1):
        found, gold = sides["strict"]
        if found.keys() == gold.keys():
            continue
        text, id_ = example.reference.text, other_keys(example.reference).get("id")
        yield f"Text {number}" + ("" if id_ is None else f", id {id_}")
        for verdict, own, other in (("missed", gold, found), ("wrong", found, gold)):
            near = _Neighbours(other[key] for key in other if key not in own)
            for triple in (own[key] for key in own if key not in other):
                if not isinstance(triple, Triple):
                    yield f"  wrong, a name is not in the text: {' | '.join(triple)}"
                    continue
                subject, relation, object_ = triple
                score = f" (score {triple.score:.2f})" if verdict == "wrong" else ""
                stated = f"{_argument(subject)} | {relation} | {_argument(object_)}"
                yield f"  {verdict}{near.reason(triple)}: {stated}{score}"
                yield f"      {_context(text, subject, object_)}"
        yield ""


class _Neighbours:
    """The other side's unmatched triples, to tell a near miss from a plain one."""

    def __init__(self, triples: Iterable[Any]) -> None:
        self._by_pair = defaultdict(set)
        self._by_argument = defaultdict(list)
        for triple in triples:
            if isinstance(triple, Triple):
                self._by_pair[place(triple.subject), place(triple.object)].add(triple.relation)
                self._by_argument["subject", place(triple.subject)].append(triple)
                self._by_argument["object", place(triple.object)].append(triple)

    def reason(self, triple: Triple) -> str:
        pair = place(triple.subject), place(triple.object)
        if triple.relation in self._by_pair[pair]:
            return ", types differ"
        if triple.relation in self._by_pair[pair[::-1]]:
            return ", direction differs"
        if self._by_pair[pair]:
            return ", relation differs"
        for other in self._by_argument["subject", pair[0]] + self._by_argument["object", pair[1]]:
            both = list(zip(triple.spans[:2], other.spans[:2], strict=True))
            if other.relation != triple.relation:
                continue
            if all(a.start_char < b.end_char and b.start_char < a.end_char for a, b in both):
                return ", edges differ"
            if all(a.text == b.text for a, b in both):
                return ", mention differs"
        return ""


def _argument(span: Span) -> str:
    return f"{' '.join(span.text.split())} [{span.label_}]"


def _context(text: str, *spans: Span) -> str:
    start = max(min(span.start_char for span in spans) - _CONTEXT, 0)
    end = max(span.end_char for span in spans) + _CONTEXT
    return "..." * (start > 0) + " ".join(text[start:end].split()) + "..." * (end < len(text))
