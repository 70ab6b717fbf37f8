"""The relation of a masked pair: position embeddings, a BiLSTM and one hidden layer."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .dropout import Dropout
from .recurrent import BiLstm

_MAX_DISTANCE, _POSITION_WIDTH = 64, 20


class PairClassifier(nn.Module):
    """Reads the last state of each direction."""

    def __init__(self, *, width: int, classes: int, hidden: int) -> None:
        super().__init__()
        self.dropout = Dropout(0.0)
        self.positions = nn.Embedding(2 * _MAX_DISTANCE + 1, _POSITION_WIDTH)
        self.lstm = BiLstm(width=width + 2 * _POSITION_WIDTH, hidden=hidden, layers=1)
        self.hidden = nn.Linear(2 * hidden, 2 * hidden)
        self.output = nn.Linear(2 * hidden, classes)

    def forward(self, vectors: Tensor, mask: Tensor, places: Tensor) -> Tensor:
        """(pairs, tokens, width), its mask, and where the two masks stand, to (pairs, classes)."""
        vectors = self.dropout(functional.layer_norm(vectors, vectors.shape[-1:]))
        distances = torch.arange(mask.shape[1], device=mask.device)[:, None] - places[:, None]
        positions = self.positions(distances.clamp(-_MAX_DISTANCE, _MAX_DISTANCE) + _MAX_DISTANCE)
        states = self.lstm(torch.cat([vectors, positions.flatten(start_dim=2)], dim=-1), mask)
        forwards, backwards = states.chunk(2, dim=-1)
        rows = torch.arange(len(mask), device=mask.device)
        ends = torch.cat([forwards[rows, mask.sum(dim=1) - 1], backwards[:, 0]], dim=-1)
        return self.output(self.dropout(self.hidden(ends).relu()))
