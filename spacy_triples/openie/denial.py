"""Whether the rest of its sentence takes back what a triple's own words say."""

from spacy.tokens import Doc, Token

from .confidence import Candidate

_DENIALS = frozenset((
    "not", "n't", "n’t", "never", "no", "neither", "nor", "except", "false", "untrue", "deny",
    "denies", "denied", "whether",
))  # fmt: skip
_CONDITIONS = frozenset(("if", "unless"))
# A question, or the opening of a condition without "if".
_UNREAL = frozenset(("?", "Had", "Should", "Were"))
# A denial before one of these belongs to another clause.
_BREAKS = frozenset((",", ";", ":", "but", "because", "although", "while", "when", "until"))
_REACH = 60


def is_asserted(found: Candidate) -> bool:
    """False in a question or a condition, and after a denial that the triple leaves out."""
    doc, subject, object_ = found.subject.doc, found.subject, found.object
    first, last = (found.words[0].i, found.words[-1].i) if found.words else (object_.start,) * 2
    own = {*range(subject.start, subject.end), *range(object_.start, object_.end)}
    own.update(word.i for word in found.words)
    before, after = _until_stop(doc, last, -1), _until_stop(doc, last, 1)
    others = [token for token in before + after if token.i not in own]
    # As in "Had Ada joined Acme" and "Not all birds fly".
    if first < subject.start < last or _is_denial(subject[-1]):
        return False
    if any(token.lower_ in _CONDITIONS or token.text in _UNREAL for token in others):
        return False
    if subject.start and subject.start - 1 not in own and _is_denial(doc[subject.start - 1]):
        return False
    for token in before:
        if token.i not in own and (token.lower_ in _BREAKS or _is_denial(token)):
            return token.lower_ in _BREAKS
    return True


def _is_denial(token: Token) -> bool:
    following = token.doc[token.i + 1 : token.i + 2].text
    return token.lower_ in _DENIALS and following not in ("only", "just", ".", "-")


def _until_stop(doc: Doc, start: int, step: int) -> list[Token]:
    """To one end of the sentence, which is found without a parser. Forwards, with its stop."""
    tokens = []
    for at in range(start + step, min(max(start + step * _REACH, -1), len(doc)), step):
        is_stop = doc[at].tag_ == "." or doc[at].text.count("\n") > 1
        tokens += [] if is_stop and step < 0 else [doc[at]]
        if is_stop:
            break
    return tokens
