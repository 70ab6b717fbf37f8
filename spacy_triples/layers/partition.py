"""EPRE's partition of a token's vector, and the gate that joins two of its parts."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn


def partition(width: int, parts: Sequence[int]) -> tuple[slice, slice, slice]:
    """Where the entity, the shared and the relation part lie in a vector.

    parts: Their proportions. With two, none is shared; with one, both tasks read it all.
    """
    sizes = [width * part // sum(parts) for part in parts]
    first, *others = (slice(sum(sizes[:at]), sum(sizes[: at + 1])) for at in range(len(sizes)))
    return first, others[0] if len(others) == 2 else slice(0, 0), (first, *others)[-1]


class Gate(nn.Module):
    """One task's features: its own part of a vector, weighed against the shared part.

    width: That of the features.
    """

    def __init__(self, *, own: slice, shared: slice, kind: str) -> None:
        super().__init__()
        self.own, self.shared = own, shared
        own_width, shared_width = own.stop - own.start, shared.stop - shared.start
        self.kind = kind if shared_width else "none"
        if self.kind == "none":
            self.width = own_width + shared_width
            return
        self.width = own_width * (2 if kind == "concat" else 1)
        self.weigh = nn.Linear(2 * own_width, own_width)
        # One gate value weighs a number of each part, so they need one width.
        is_even = own_width == shared_width
        self.resize = nn.Identity() if is_even else nn.Linear(shared_width, own_width)

    def forward(self, vectors: Tensor) -> Tensor:
        """(..., encoder's width) to (..., width)."""
        own, shared = vectors[..., self.own], vectors[..., self.shared]
        if self.kind == "none":
            return torch.cat([own, shared], dim=-1)
        shared = self.resize(shared)
        gate = self.weigh(torch.cat([own, shared], dim=-1)).sigmoid()
        own, shared = gate * own, (1 - gate) * shared
        return torch.cat([own, shared], dim=-1) if self.kind == "concat" else own + shared
