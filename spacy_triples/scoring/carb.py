"""CaRB's scores of open triples (Bhardwaj, Aggarwal and Mausam 2019): by the words they share."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example

from ..annotation.records import TUPLES, other_keys
from ..annotation.storage import get_triples, has_triples_set
from .assessment import Assessment
from .report import format_prf

_BE = frozenset(("be", "is", "am", "are", "was", "were", "been", "being"))
# With these in the gold relation, the speaker and the speech may swap places.
_SAYING = ("said", "told", "added", "adds", "says")


class Statement(NamedTuple):
    """object: All further arguments, joined; None if there are none."""

    subject: str
    relation: str
    object: str | None
    score: float = 1.0


def statements(doc: Doc) -> list[Statement]:
    """A Doc's triples, and the tuples of strings that its record had."""
    listed = [
        Statement(subject, relation, " ".join(rest) if rest else None)
        for subject, relation, *rest in other_keys(doc).get(TUPLES, ())
    ]
    own = (Statement(t.subject.text, t.relation, t.object.text, t.score) for t in get_triples(doc))
    return [*listed, *own]


def match(gold: Statement, found: Statement) -> tuple[float, float]:
    """The precision and the recall of the words, each part against its counterpart."""
    straight = _match_in_order(gold, found)
    if found.object is None or not any(word in gold.relation for word in _SAYING):
        return straight
    swapped = Statement(found.object, found.relation, found.subject)
    return max(straight, _match_in_order(gold, swapped))


def _match_in_order(gold: Statement, found: Statement) -> tuple[float, float]:
    wanted, given = Counter(gold.relation.split()), Counter(found.relation.split())
    shared = (wanted & given).total() + ("be" in given - wanted and not _BE.isdisjoint(wanted))
    if not shared or (found.object is None and gold.object is not None):
        return 0.0, 0.0
    for ours, theirs in ((found.subject, gold.subject), (found.object, gold.object)):
        if ours is not None and theirs is not None:
            shared += (Counter(ours.split()) & Counter(theirs.split())).total()
            given.update(ours.split())
            wanted.update(theirs.split())
    return shared / given.total(), shared / wanted.total()


def precisions(table: np.ndarray) -> np.ndarray:
    """(gold, found) precisions to (found,): best first, each gold statement serving only one."""
    table, credit = table.copy(), np.zeros(table.shape[1])
    for _ in range(min(table.shape)):
        row, column = np.unravel_index(table.argmax(), table.shape)
        credit[column] = table[row, column]
        table[row] = table[:, column] = -1
    return credit


def match_all(gold: Sequence[Statement], found: Sequence[Statement]) -> np.ndarray:
    """(gold, found, 2): precision and recall."""
    return np.reshape([match(*pair) for pair in product(gold, found)], (len(gold), len(found), 2))


def curve(texts: Iterable[tuple[Sequence[Statement], Sequence[Statement]]]) -> np.ndarray:
    """Rows of threshold, precision and recall, from the gold and found statements of each text."""
    gains: dict[float, np.ndarray] = defaultdict(lambda: np.zeros(3))
    total = 0
    for gold, found in texts:
        total += len(gold)
        table, scores = match_all(gold, found), np.array([own.score for own in found])
        before = np.zeros(3)
        for lowest in sorted(set(scores), reverse=True):
            kept = table[:, scores >= lowest]
            right, recalled = precisions(kept[..., 0]).sum(), kept[..., 1].max(axis=1).sum()
            now = np.array([right, kept.shape[1], recalled])
            gains[lowest] += now - before
            before = now
    thresholds = sorted(gains, reverse=True)
    right, count, recalled = np.reshape([gains[t] for t in thresholds], (-1, 3)).cumsum(axis=0).T
    return np.column_stack([thresholds, right / count, recalled / max(total, 1)])


def summarize_curve(points: np.ndarray) -> dict[str, Any]:
    """The scores of all that was found, those at the best threshold, and the area."""
    _, precision, recall = np.vstack([(1, 1, 0), points]).T
    f1 = 2 * precision * recall / np.maximum(precision + recall, 1e-12)
    best = int(f1.argmax())
    return {
        "all": {"p": precision[-1], "r": recall[-1], "f": f1[-1]},
        "best": {"p": precision[best], "r": recall[best], "f": f1[best]},
        "best_threshold": points[best - 1, 0] if best else 1.0,
        "area": np.trapezoid(precision, recall),
    }


def assess_open_triples(examples: Iterable[Example]) -> Assessment:
    """Over the texts that are annotated."""
    texts = [
        (statements(example.reference), statements(example.predicted))
        for example in examples
        if has_triples_set(example.reference) or TUPLES in other_keys(example.reference)
    ]
    scores = summarize_curve(curve(texts))
    scores["gold"] = sum(len(gold) for gold, _ in texts)
    return Assessment(scores, "F1 by shared words", scores["all"]["f"], _format)


def _format(scores: Mapping[str, Any], *, brief: bool = False) -> str:
    titles = {"all": "all triples", "best": f"best, from {scores['best_threshold']:.2f}"}
    rows = (f"  {title:<18}" + format_prf(scores[key]) for key, title in titles.items())
    heading = f"{'By shared words':<20}      P      R     F1"
    area = f"Area under the curve: {100 * scores['area']:.1f}, on {scores['gold']:,} gold tuples"
    return "\n".join((heading, *rows, area))
