"""From a Doc to windows of wordpieces, with no token left out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from spacy.tokens import Doc
from tokenizers import Tokenizer

from ..annotation.mentions import UNSPACED
from ..annotation.passages import Reading, split_passages
from ..batching import Ints
from ..layers.cases import case_of

# The word for the encoder's separator. It is not in any text, whose tokens end at spaces.
SEPARATOR = "[ SEP ]"
_MAX_CACHED_WORDS = 200_000


@dataclass(frozen=True, slots=True)
class DocPieces:
    """The encoder's input for one Doc.

    windows: Piece ids, special ones included. Each window is encoded on its own.
    owners: For the pieces of all windows in turn, the index of their token, or -1.
    """

    windows: list[Ints]
    owners: Ints


class PieceSplitter:
    """Splits each spaCy token on its own, so that no piece straddles two tokens."""

    def __init__(self, definition: str, max_pieces: int, case_step: int = 0) -> None:
        """definition: The content of a `tokenizer.json`.
        max_pieces: The encoder's limit.
        case_step: What each letter case adds to an id, for a `CasedEmbedding`.
        """
        self.case_step = case_step
        self.definition = definition
        self.max_pieces = max_pieces
        self.tokenizer = Tokenizer.from_str(definition)
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        # A literal "[SEP]" in a text is text.
        self.tokenizer.encode_special_tokens = True
        framed = self.tokenizer.encode("a")
        content = [at for at, sequence in enumerate(framed.sequence_ids) if sequence is not None]
        self._opening = framed.ids[: content[0]]
        self._closing = framed.ids[content[-1] + 1 :]
        pair = self.tokenizer.encode("a", "a")
        self._between = pair.ids[content[-1] + 1 : pair.sequence_ids.index(1)]
        self._cache: dict[str, list[int]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return PieceSplitter, self.arguments

    @property
    def arguments(self) -> tuple[str, int, int]:
        """What it can be made from again."""
        return self.definition, self.max_pieces, self.case_step

    @property
    def is_uncased(self) -> bool:
        """Whether the vocabulary ignores letter case."""
        return self.tokenizer.encode("The").ids == self.tokenizer.encode("the").ids

    def __call__(self, doc: Doc, reading: Reading) -> DocPieces:
        """One window per passage, or several where its pieces exceed the encoder's limit."""
        words = [token.text for token in doc]
        by_token = list(map(self._split, words))
        room = self.max_pieces - len(self._opening) - len(self._closing)
        before, after = [-1] * len(self._opening), [-1] * len(self._closing)
        passages = [p.tokens.tolist() for p in split_passages(doc, reading)]
        windows, owners = [], []
        # Listeners need some output even for a Doc of only spaces.
        for tokens in passages or [[]]:
            ids = list(chain.from_iterable(by_token[token] for token in tokens))
            # Capitals say nothing where all is in capitals.
            if self.case_step and "".join(words[token] for token in tokens).isupper():
                ids = self._without_case(ids)
            of_token = [token for token in tokens for _ in by_token[token]]
            for start in range(0, len(ids) or 1, room):
                framed = self._opening + ids[start : start + room] + self._closing
                windows.append(np.array(framed, dtype=np.int64))
                owners += before + of_token[start : start + room] + after
        return DocPieces(windows, np.array(owners, dtype=np.int64))

    def join(self, first: Sequence[int], second: Sequence[int]) -> tuple[Ints, int]:
        """One window with two texts, and where the second starts in it."""
        leading = [*self._opening, *first, *self._between]
        return np.array([*leading, *second, *self._closing], dtype=np.int64), len(leading)

    def strings(self, ids: Ints) -> list[str]:
        """The pieces that the ids stand for."""
        plain = self._without_case(ids.tolist())
        return [self.tokenizer.id_to_token(piece) or "" for piece in plain]

    def _without_case(self, ids: list[int]) -> list[int]:
        return [piece % self.case_step for piece in ids] if self.case_step else ids

    def _split(self, word: str) -> list[int]:
        ids = self._cache.get(word)
        if ids is None:
            if len(self._cache) >= _MAX_CACHED_WORDS:
                self._cache.clear()
            # Byte-level vocabularies hold whole words only after a space.
            encoded = self.tokenizer.encode(" " + word, add_special_tokens=False)
            # Chinese has no spaces, and a piece for each would double its length.
            is_extra = encoded.tokens[:1] == ["▁"] and bool(re.match(f"[{UNSPACED}]", word))
            shift = self.case_step * case_of(word)
            own = [piece + shift for piece in encoded.ids[is_extra:]]
            ids = self._closing if word == SEPARATOR else own
            self._cache[word] = ids
        return ids
