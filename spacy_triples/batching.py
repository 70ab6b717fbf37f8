"""Grouping sequences so that little of a batch is padding."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

type Ints = NDArray[np.int64]


def group_by_length(lengths: Sequence[int], max_padded: int) -> Iterator[list[int]]:
    """Indices of similar lengths, each group within `max_padded` items once padded."""
    group: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if group and lengths[index] * (len(group) + 1) > max_padded:
            yield group
            group = []
        group.append(index)
    if group:
        yield group


def pad(rows: Sequence[Ints], value: int = 0) -> tuple[Ints, NDArray[np.bool_]]:
    """Stack rows as (rows, longest), with a mask that is true at real items."""
    lengths = np.array([len(row) for row in rows])
    mask = np.arange(lengths.max()) < lengths[:, None]
    padded = np.full(mask.shape, value, dtype=np.int64)
    padded[mask] = np.concatenate(rows)
    return padded, mask
