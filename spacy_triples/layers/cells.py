"""Tables with a cell for every two tokens."""

import torch
from torch import Tensor, nn


class DotTable(nn.Module):
    """Scores each cell for every label, as one token's query times the other's key."""

    def __init__(self, *, width: int, labels: int, key_width: int) -> None:
        super().__init__()
        self.shape = (2, labels, key_width)
        self.project = nn.Linear(width, 2 * labels * key_width)
        self.bias = nn.Parameter(torch.full((labels,), -5.0))

    def forward(self, features: Tensor) -> Tensor:
        """(passages, tokens, width) to (passages, tokens, tokens, labels)."""
        projected = self.project(features).unflatten(-1, self.shape)
        query, key = _rotate(projected).unbind(dim=2)
        return torch.einsum("pitk,pjtk->pijt", query, key) * query.shape[-1] ** -0.5 + self.bias


def _rotate(vectors: Tensor) -> Tensor:
    """Rotary positions along dimension 1 of (passages, tokens, 2, labels, key width)."""
    tokens, half = vectors.shape[1], vectors.shape[-1] // 2
    rates = 10000.0 ** (-torch.arange(half, device=vectors.device) / half)
    angles = torch.arange(tokens, device=vectors.device)[:, None, None, None] * rates
    cos, sin = angles.cos(), angles.sin()
    left, right = vectors.chunk(2, dim=-1)
    return torch.cat([left * cos - right * sin, left * sin + right * cos], dim=-1)
