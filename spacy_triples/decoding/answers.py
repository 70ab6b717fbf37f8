"""From the logits of an answer's start and end to its likeliest span."""

import numpy as np

from .table import Floats

MAX_ANSWER_PIECES = 30


def best_answer(logits: Floats, start: int, end: int) -> tuple[int, int, float]:
    """The first and last piece, counted from `start`, and their probability.

    logits: (pieces, 2). The first piece stands for no answer, and so takes a share.
    start, end: Where the passage lies among the pieces.
    """
    own = np.concatenate([logits[:1], logits[start:end]])
    firsts, lasts = np.exp(own - np.logaddexp.reduce(own, axis=0))[1:].T
    spans = np.tril(np.triu(np.outer(firsts, lasts)), MAX_ANSWER_PIECES - 1)
    first, last = divmod(int(spans.argmax()), len(spans))
    return first, last, float(spans[first, last])
