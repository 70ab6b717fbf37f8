"""ReVerb (Fader, Soderland and Etzioni 2011): a verb phrase and the noun phrases beside it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from spacy.tokens import Doc, Token

from .confidence import Candidate
from .denial import is_asserted

# A letter per token, so that the method's patterns are regular expressions.
_LETTERS = {
    tag: letter
    for letter, tags in {
        "v": "VB VBD VBP VBZ MD",
        "g": "VBG VBN",
        "r": "RB RBR RBS",
        "p": "IN TO RP",
        "n": "NN NNS NNP NNPS CD FW $",
        "o": "PRP",
        "a": "JJ JJR JJS AFX",
        "d": "DT PDT PRP$",
        "s": "POS",
        "-": "HYPH",
        "c": "CC",
        "w": "WDT WP",
        ",": ",",
        ".": ". :",
    }.items()
    for tag in tags.split()
}
_NOUN = r"(?:d{0,2}(?:r?a|n|(?<=[dan-])g|(?<=[nag])-|(?<=n)s|(?<=a)c(?=a)){0,12}n|o)"
_NOUN_PHRASE = re.compile(rf"{_NOUN}(?:[fc]{_NOUN}(?![vg])|f{_NOUN}){{0,4}}|(?<=[vg])r?a(?![an-])")
# A verb, a verb and a preposition, or a verb, some words and a preposition; and runs of those.
_VERBS = r"r?[vg](?:r{0,2}[vg]){0,4}r?"
_RELATION = re.compile(rf"(?:{_VERBS}(?:(?:[dan]{{1,3}}f|a?[pf])p?(?=[dnaorvg]))?){{1,4}}")
_REACH = 20


def find_reverb(doc: Doc) -> Iterator[Candidate]:
    """The Doc needs part-of-speech tags of the Penn Treebank."""
    tokens = [token for token in doc if not token.is_space or token.text.count("\n") > 1]
    letters = "".join(map(_letter, tokens))
    phrases = [found.span() for found in _NOUN_PHRASE.finditer(letters)]
    starts, ends = [start for start, _ in phrases], [end for _, end in phrases]
    for found in _RELATION.finditer(letters):
        first, last = found.span()
        left, right = bisect_right(ends, first) - 1, bisect_left(starts, last)
        # The relation may have taken in the start of a phrase, as in "is the capital of Peru".
        after = _NOUN_PHRASE.match(letters, last)
        if left < 0 or not (after or right < len(phrases)) or starts[left + 1 : left + 2] < [first]:
            continue
        subject, object_ = phrases[left], after.span() if after else phrases[right]
        before, between = letters[subject[1] : first], letters[last : object_[0]]
        # After "and" or a lone comma, the nearest phrase is mostly the previous verb's object.
        if before.strip("r") in ("c", ",c") or (before == "," and found[0][0] == "v"):
            continue
        if "." in before + between or len(before) > _REACH or between.strip("r?"):
            continue
        clues = [
            f"before the relation {before[:3]}",
            f"before the subject {letters[subject[0] - 1 : subject[0]] or '.'}",
            f"after the object {letters[object_[1] : object_[1] + 1] or '.'}",
            f"relation from {found[0][0]} to {found[0][-1]}",
        ]
        subject_span, object_span = (
            doc[tokens[start].i : tokens[end - 1].i + 1] for start, end in (subject, object_)
        )
        # "no longer", and "not only", which denies nothing.
        start = first + {("no", "longer"): -1, ("not", "only"): 1}.get(
            (tokens[first - 1].lower_, tokens[first].lower_), 0
        )
        candidate = Candidate(subject_span, tokens[start : object_[0]], object_span, clues)
        if is_asserted(candidate):
            yield candidate


def _letter(token: Token) -> str:
    if token.is_space:
        return "."
    # Taggers have hardly seen it with a curly apostrophe.
    if token.lower_ == "n’t":
        return "r"
    return "f" if token.lower_ == "of" else _LETTERS.get(token.tag_, "?")
