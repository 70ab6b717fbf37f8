"""What the two BIO taggers share."""

from collections.abc import Sequence

from torch import Tensor

from ..batching import Ints, pad
from ..decoding.bio import Tagged, decode_spans
from ..layers.taggers import TagChain
from ..models.head import Rows

OVERLAPPING = "spans that overlap another, which BIO tags cannot hold, so cannot be learnt"


def read_spans(chain: TagChain, emissions: Tensor, rows: Rows) -> list[list[Tagged]]:
    """The spans of each row."""
    tensors = emissions, rows.mask.sum(dim=1), chain.transitions()
    return decode_spans(*(tensor.cpu().numpy() for tensor in tensors))


def tag_loss(chain: TagChain, emissions: Tensor, rows: Rows, tags: Sequence[Ints]) -> Tensor:
    """tags: For each passage of the input."""
    return chain.loss(emissions, rows.ints(pad([tags[at] for at in rows.members])[0]), rows.mask)
