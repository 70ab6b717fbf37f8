"""A tokenizer for Chinese: a token per character, but whole numbers and Latin words."""

import re
from collections.abc import Callable

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import DummyTokenizer, registry

from .annotation.mentions import UNSPACED

CHINESE_TOKENIZER = "spacy_triples.ChineseTokenizer.v1"
_TOKEN = re.compile(rf"(\s+|\d+(?:\.\d+)?|[^\W\d_{UNSPACED}]+|.)( ?)", re.DOTALL)


@registry.tokenizers(CHINESE_TOKENIZER)
def make_chinese_tokenizer() -> Callable[[Language], Callable[[str], Doc]]:
    """spaCy's own cuts "2004" and "pH" into characters, which the encoder never saw that way."""
    return ChineseTokenizer


class ChineseTokenizer(DummyTokenizer):
    """It has no state to save."""

    def __init__(self, nlp: Language) -> None:
        self.vocab = nlp.vocab

    def __call__(self, text: str) -> Doc:
        found = _TOKEN.findall(text)
        return Doc(self.vocab, [word for word, _ in found], [bool(space) for _, space in found])
