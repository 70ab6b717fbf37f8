"""Which labels a passage has: convolutions of several sizes, and the maximum of each filter."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from .dropout import Dropout


class TextCnn(nn.Module):
    """With no kernels, it reads the mean of the token vectors."""

    def __init__(self, *, width: int, labels: int, kernels: Sequence[int], filters: int) -> None:
        super().__init__()
        self.dropout = Dropout(0.0)
        self.kernels = list(kernels)
        self.convolutions = nn.ModuleList(nn.Conv1d(width, filters, size) for size in kernels)
        self.output = nn.Linear(len(kernels) * filters or width, labels)
        nn.init.constant_(self.output.bias, -math.log(labels))

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        """(passages, tokens, width) and (passages, tokens), to logits (passages, labels)."""
        vectors = self.dropout(functional.layer_norm(vectors, vectors.shape[-1:])) * mask[..., None]
        if not self.kernels:
            return self.output(vectors.sum(dim=1) / mask.sum(dim=1, keepdim=True))
        columns = vectors.transpose(1, 2)
        strongest = [
            (convolve(functional.pad(columns, (0, size - 1))).relu() * mask[:, None]).amax(dim=-1)
            for size, convolve in zip(self.kernels, self.convolutions, strict=True)
        ]
        return self.output(self.dropout(torch.cat(strongest, dim=-1)))
