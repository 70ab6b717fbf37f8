"""Dropout: of values, and of whole wordpieces."""

import torch
from torch import Tensor, nn

_LEVELS = 2**16


class Dropout(nn.Dropout):
    """For a CPU, where torch's own takes a tenth of a small encoder's training step.

    Each random 64-bit number decides four values, so `p` is rounded to 16 bits.
    """

    def forward(self, input: Tensor) -> Tensor:
        dropped = round(self.p * _LEVELS)
        if not (self.training and input.is_cpu and 0 < dropped < _LEVELS):
            return super().forward(input)
        drawn = torch.empty(input.numel() // 4 + 1, dtype=torch.int64).random_(-(2**63), None)
        levels = drawn.view(torch.int16)[: input.numel()].view(input.shape)
        # 0 below the bound and 1 from it on. In bfloat16, a comparison takes twice as long.
        bound = dropped - _LEVELS // 2
        kept = levels.clamp(bound - 1, bound).sub_(bound - 1).to(input.dtype)
        return input * kept.mul_(_LEVELS / (_LEVELS - dropped))


def replace_dropouts(module: nn.Module) -> None:
    """Put ours in the place of each of torch's inside a module."""
    for name, part in list(module.named_modules()):
        if type(part) is nn.Dropout:
            module.set_submodule(name, Dropout(part.p).train(part.training))


def mask_pieces(
    ids: Tensor, is_piece: Tensor, share: float, *, mask_id: int, vocabulary: int
) -> Tensor:
    """Put the mask piece in the place of a share of the ids, (windows, pieces).

    A window keeps its first and last piece, and each id its letter case.
    """
    is_hidden = torch.zeros_like(is_piece)
    is_hidden[:, 1:-1] = is_piece[:, 2:]
    is_hidden &= torch.rand(ids.shape, device=ids.device) < share
    return torch.where(is_hidden, ids - ids % vocabulary + mask_id, ids)
