"""Tokenization fine enough for the edges of entities."""

from collections.abc import Callable

from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.util import compile_infix_regex, registry

# As in "U.S.-led", "Corp./Acme" and "IL-2(mouse)".
_INFIXES = (r"(?<=[^\s-])(?:-+|[–—/])(?=[^\s-])", r"[()\[\]\"“”;]")


@registry.callbacks("spacy_triples.split_punctuation.v1")
def make_punctuation_splitter() -> Callable[[Language], None]:
    """A `before_init` callback that makes the tokenizer cut at every dash, slash and bracket."""
    return split_punctuation


def split_punctuation(nlp: Language) -> None:
    """Add our infixes to a rule-based tokenizer. They are saved with it."""
    if isinstance(nlp.tokenizer, Tokenizer):
        infixes = [*(nlp.Defaults.infixes or ()), *_INFIXES]
        nlp.tokenizer.infix_finditer = compile_infix_regex(infixes).finditer
