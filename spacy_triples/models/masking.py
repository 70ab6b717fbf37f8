"""The input of the pair classifier: a passage with two mentions masked, and then the mentions."""

from collections.abc import Sequence
from typing import NamedTuple

from ..decoding.bio import Tagged
from ..encoder.pieces import SEPARATOR


class Masked(NamedTuple):
    """One pair's input.

    length: How many of the words are the masked passage.
    places: Where the subject's and the object's mask stand.
    """

    words: list[str]
    length: int
    places: tuple[int, int]


def mask_pair(
    words: Sequence[str], subject: Tagged, object_: Tagged, types: Sequence[str], margin: int | None
) -> Masked:
    """margin: How many words to keep before and after the pair; None for all."""
    masks = [f"SUBJ-{types[subject.label]}", f"OBJ-{types[object_.label]}"]
    step = -1 if object_.first < subject.first else 1
    (earlier, later), masks = (subject, object_)[::step], masks[::step]
    kept = len(words) if margin is None else margin
    before = words[max(earlier.first - kept, 0) : earlier.first]
    between = words[earlier.last + 1 : later.first]
    after = words[max(earlier.last, later.last) + 1 :][:kept]
    passage = [*before, masks[0], *between, masks[1], *after]
    tail = [w for s in (subject, object_) for w in (SEPARATOR, *words[s.first : s.last + 1])]
    subject_at, object_at = (len(before), len(before) + 1 + len(between))[::step]
    return Masked(passage + tail, len(passage), (subject_at, object_at))
