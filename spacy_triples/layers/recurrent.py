"""A bidirectional LSTM over padded sequences."""

import torch
from torch import Tensor, nn


class BiLstm(nn.Module):
    """With no layers, it passes its input on.

    Packed sequences would miss torch's fused CPU kernel, so each direction is an LSTM of its own
    that meets the padding last.

    width: That of its output.
    """

    def __init__(self, *, width: int, hidden: int, layers: int) -> None:
        super().__init__()
        widths = [width] + [2 * hidden] * layers
        self.width = widths[-1]
        self.forwards, self.backwards = (
            nn.ModuleList(nn.LSTM(size, hidden, batch_first=True) for size in widths[:-1])
            for _ in range(2)
        )

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        """(sequences, tokens, width in) and (sequences, tokens), to (sequences, tokens, width)."""
        places = torch.arange(mask.shape[1], device=mask.device)
        rows = torch.arange(len(mask), device=mask.device)[:, None]
        mirror = (mask.sum(dim=1, keepdim=True) - 1 - places).where(mask, places)
        for forwards, backwards in zip(self.forwards, self.backwards, strict=True):
            from_behind = backwards(vectors[rows, mirror])[0][rows, mirror]
            vectors = torch.cat([forwards(vectors)[0], from_behind], dim=-1)
        return vectors
