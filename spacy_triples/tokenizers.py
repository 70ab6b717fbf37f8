"""Tokenization fine enough for the edges of entities."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import Any

from spacy.language import Language
from spacy.symbols import ORTH
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc, Span
from spacy.util import compile_infix_regex, registry

from .annotation.mentions import UNSPACED

# As in "U.S.-led", "Corp./Acme" and "IL-2(mouse)".
_INFIXES = (r"(?<=[^\s-])(?:-+|[–—/])(?=[^\s-])", r"[()\[\]\"“”;]")
_UNSPACED = f"[{UNSPACED}]"
_CLASSES = (r"\d", "[a-z]", "[A-Z]")
# A kind of cut becomes a rule once this many different tokens need it.
_TOKENS_FOR_A_RULE = 3
_MAX_RUN = 6


@registry.callbacks("spacy_triples.split_punctuation.v1")
def make_punctuation_splitter() -> Callable[[Language], None]:
    """A `before_init` callback that makes the tokenizer cut at every dash, slash and bracket."""
    return split_punctuation


def split_punctuation(nlp: Language) -> None:
    """Add our infixes to a rule-based tokenizer. They are saved with it."""
    if isinstance(nlp.tokenizer, Tokenizer):
        infixes = [*(nlp.Defaults.infixes or ()), *_INFIXES]
        nlp.tokenizer.infix_finditer = compile_infix_regex(infixes).finditer


def learn_cuts(nlp: Language, annotated: Iterable[tuple[Doc, Iterable[Span]]]) -> bool:
    """Make a rule-based tokenizer cut where entities start or end inside its tokens.

    annotated: Docs as it tokenizes them now, each with entities from a Doc of the same text.
    RETURNS: Whether anything changed.
    """
    cuts, runs = _cuts_by_word(annotated)
    if not cuts or not isinstance(nlp.tokenizer, Tokenizer):
        return False
    tokenizer: Any = nlp.tokenizer
    needed_by = defaultdict(set)
    for word, offsets in cuts.items():
        for offset in offsets:
            needed_by[_rule(word[offset - 1], word[offset])].add(word)
    rules = sorted(
        rule
        for rule, words in needed_by.items()
        if rule and (len(words) >= _TOKENS_FOR_A_RULE or _UNSPACED in rule)
    )
    if rules:
        earlier = [tokenizer.infix_finditer.__self__.pattern] if tokenizer.infix_finditer else []
        tokenizer.infix_finditer = re.compile("|".join(earlier + rules)).finditer
    special = {}
    for word, offsets in (runs | cuts).items():
        bounds = sorted(offsets | {token.idx for token in tokenizer(word)} | {len(word)})
        if len(bounds) > len(tokenizer(word)) + 1:
            special[word] = [{ORTH: word[start:end]} for start, end in pairwise(bounds)]
    tokenizer.rules = (tokenizer.rules or {}) | special
    return True


def _cuts_by_word(
    annotated: Iterable[tuple[Doc, Iterable[Span]]],
) -> tuple[dict[str, set[int]], dict[str, set[int]]]:
    """Where each token needs cutting, and each run of tokens between spaces.

    A special case for a token is not applied where it touches an infix, but one for the run is.
    """
    tokens, runs = defaultdict(set), defaultdict(set)
    for doc, entities in annotated:
        for edge in (edge for span in entities for edge in (span.start_char, span.end_char)):
            around = doc.char_span(edge, edge + 1, alignment_mode="expand")
            if around and 0 < (offset := edge - around.start_char) < len(around[0]):
                tokens[around[0].text].add(offset)
                near = doc[max(around.start - _MAX_RUN, 0) : around.end + _MAX_RUN]
                before = re.split(r"\s", near.text[: edge - near.start_char])[-1]
                after = re.split(r"\s", near.text[edge - near.start_char :])[0]
                runs[before + after].add(len(before))
    return tokens, runs


def _rule(before: str, after: str) -> str | None:
    """A pattern for all cuts like this one, unless it would shred ordinary words or numbers."""
    if re.search(_UNSPACED, before + after):
        return f"(?<={_UNSPACED})|(?={_UNSPACED})"
    left, right = (
        next(
            (c for c in _CLASSES if re.match(c, char)), None if char.isalnum() else re.escape(char)
        )
        for char in (before, after)
    )
    if not left or not right or left == right or (left, right) == ("[A-Z]", "[a-z]"):
        return None
    # A full stop inside a token mostly belongs to a number or an abbreviation.
    return None if "." in (before, after) else f"(?<={left})(?={right})"
