"""Letter case for an encoder whose vocabulary has none."""

import torch
from torch import Tensor, nn
from torch.nn import functional

_CASES = 3
# The size of a new case's vector, beside that of a piece's.
_SCALE = 0.5
# The share of training windows that are read as lower case, so that such text stays readable.
_HIDDEN = 0.1


def case_of(word: str) -> int:
    """2 for a word in capitals, 1 for one that has some, and else 0."""
    return 2 if len(word) > 1 and word.isupper() else int(word != word.lower())


class CasedEmbedding(nn.Embedding):
    """Adds a vector to the pieces of words with capitals. It starts random.

    An id is that of the piece, plus the size of the vocabulary times `case_of` the word.
    """

    def __init__(self, plain: nn.Embedding) -> None:
        weight = plain.weight.detach()
        super().__init__(len(weight), plain.embedding_dim, plain.padding_idx, _weight=weight)
        self.cases = nn.Parameter(
            torch.randn(_CASES - 1, self.embedding_dim) * weight.std() * _SCALE
        )

    def forward(self, input: Tensor) -> Tensor:
        """(windows, pieces) to (windows, pieces, width)."""
        size = self.num_embeddings
        cases = torch.stack([input >= size * case for case in range(1, _CASES)]).sum(dim=0)
        pieces = super().forward(input - size * cases)
        if self.training:
            cases = cases * (torch.rand(len(input), 1, device=input.device) >= _HIDDEN)
        return pieces + functional.embedding(cases, functional.pad(self.cases, (0, 0, 1, 0)))
