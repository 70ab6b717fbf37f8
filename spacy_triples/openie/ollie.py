"""OLLIE (Mausam et al. 2012): open triples by dependency paths that ReVerb's triples taught."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from .confidence import Candidate
from .denial import is_asserted

VERB, NOUN = "verb", "noun"
# The object of "Ada, a pilot" is the noun that states the relation.
ITSELF = "itself"
_KINDS = {"VERB": VERB, "AUX": VERB, "NOUN": NOUN, "PROPN": NOUN}
SUBJECTS = frozenset(("nsubj", "nsubjpass", "csubj", "csubjpass", "expl"))
_AUXILIARIES = frozenset(("aux", "auxpass", "neg"))
_PREPOSITIONS = frozenset(("prep", "agent", "dative"))
_RELATIVES = frozenset(("who", "whom", "which", "that"))


class Pattern(NamedTuple):
    """kind: Of the word that states the relation.
    subject: The steps from that word: a label leads down, and ^ with a label leads up.
    object: The label of the dependent that holds the object.
    seeds: How many were found along it.
    """

    kind: str
    subject: str
    object: str
    seeds: int


def kind_of(token: Token) -> str | None:
    """VERB or NOUN, if the token can state a relation."""
    return None if token.dep_ in ("aux", "auxpass", "amod") else _KINDS.get(token.pos_)


class Patterns:
    """Applies patterns. Of those that fit a word, the commonest path to a subject counts."""

    def __init__(self, patterns: Iterable[Pattern]) -> None:
        totals: Counter[tuple[str, str]] = Counter()
        self._objects: dict[tuple[str, str], set[str]] = defaultdict(set)
        for kind, subject, object_, count in patterns:
            totals[kind, subject] += count
            self._objects[kind, subject].add(object_)
        self._paths: dict[str | None, list[str]] = defaultdict(list)
        for (kind, subject), _ in totals.most_common():
            self._paths[kind].append(subject)

    def __call__(self, doc: Doc) -> Iterator[Candidate]:
        for word in doc:
            kind = kind_of(word)
            for path in self._paths.get(kind, ()):
                if kind and (subject := follow(word, path)) is not None:
                    labels, clues = self._objects[kind, path], [f"{kind} {path}", f"in {word.dep_}"]
                    state = _by_verb if kind == VERB else _by_noun
                    for found in state(word, phrase_of(subject, word), labels):
                        if len(found.subject) and len(found.object) and is_asserted(found):
                            yield found._replace(clues=[*clues, *found.clues])
                    break


def follow(word: Token, path: str) -> Token | None:
    """The end of a path, unless it passes a verb's own subject or is a relative pronoun."""
    for step in path.split():
        own = next((child for child in word.children if child.dep_ in SUBJECTS), None)
        if step.startswith("^"):
            if word.dep_ != step[1:] or not (own is None or _is_relative(own)):
                return None
            word = word.head
        elif (below := next((c for c in word.children if c.dep_ == step), None)) is not None:
            word = below
        else:
            return None
    return None if _is_relative(word) else word


def _is_relative(token: Token) -> bool:
    return token.lower_ in _RELATIVES and token.tag_.startswith("W")


def _by_verb(verb: Token, subject: Span, labels: set[str]) -> Iterator[Candidate]:
    helpers = _helpers(verb)
    parts = [c for c in verb.rights if c.dep_ in labels and not _is_relative(c)]
    parts = parts or [child for child in verb.lefts if child.dep_ == "ccomp" and "ccomp" in labels]
    if not parts or parts[0].dep_ == "advcl" or _is_infinitive(verb):
        return
    first, last = parts[0], parts[0]
    for part in parts[1:]:
        if part.left_edge.i > last.right_edge.i + 2:
            break
        last = part
    start = first.left_edge.i
    between = (child for child in verb.rights if child.i < start and not child.is_punct)
    words = {*helpers, verb, *(c for c in between if c.dep_ in ("prt", "advmod", "neg"))}
    if first.dep_ in _PREPOSITIONS and first.n_rights and first.pos_ == "ADP":
        words.update(verb.doc[start : first.i + 1])
        start = first.i + 1
    object_ = _trim(verb.doc[start : _end(last, verb)])
    clues = [f"object {first.dep_}", f"{min(len(parts), 3)} parts", f"tag {verb.tag_}"]
    passive = verb.tag_ == "VBN" and not any(word.dep_ != "neg" for word in helpers)
    yield Candidate(subject, sorted(words), object_, clues, "is" * passive)


def _is_infinitive(verb: Token) -> bool:
    """To say "hopes to buy" is not to say "buys"."""
    clause = [verb, verb.head] if verb.dep_ == "conj" else [verb]
    return any(child.tag_ == "TO" for word in clause for child in word.lefts)


def _helpers(verb: Token) -> list[Token]:
    """Its auxiliaries and negation, or those that it shares: "did not buy or sell"."""
    own = [child for child in verb.children if child.dep_ in _AUXILIARIES]
    is_bare = verb.tag_ in ("VB", "VBN", "VBG") and not any(
        child.dep_ in SUBJECTS for child in verb.lefts
    )
    if not own and verb.dep_ == "conj" and is_bare and verb.head.tag_ == verb.tag_:
        head = next(above for above in verb.ancestors if above.dep_ != "conj")
        is_contrast = any(child.lower_ == "but" for child in verb.head.rights)
        shared = _helpers(head)
        return [] if is_contrast and any(word.dep_ == "neg" for word in shared) else shared
    previous = verb.doc[max(verb.i - 1, 0)]
    if previous.dep_ != "advmod" or previous.head != verb or previous.lower_ == "only":
        return own
    return [*own, *(child for child in previous.lefts if child.dep_ == "neg"), previous]


def _by_noun(noun: Token, subject: Span, labels: set[str]) -> Iterator[Candidate]:
    phrase = phrase_of(noun, subject.root if len(subject) else noun)
    preposition = next((c for c in noun.rights if c.dep_ == "prep" and c.n_rights), None)
    clues = [f"stated by {noun.pos_}"]
    if preposition is not None and "prep" in labels and preposition.i + 1 < phrase.end:
        words, object_ = phrase[: preposition.i + 1 - phrase.start], preposition.i + 1
        yield Candidate(subject, list(words), noun.doc[object_ : phrase.end], clues, "is")
    elif ITSELF in labels and noun.pos_ == "NOUN":
        yield Candidate(subject, [], phrase, [*clues, ITSELF], "is")


def phrase_of(head: Token, without: Token) -> Span:
    """A word with its dependents, less asides and less the branch that holds `without`."""
    start = head.left_edge.i
    for child in head.lefts:
        if child == without or child.is_ancestor(without):
            start = child.right_edge.i + 1
    return _trim(head.doc[start : _end(head, without)])


def _end(head: Token, without: Token) -> int:
    """Where a phrase ends: before an aside, such as ", who left", at any depth."""
    doc = head.doc
    for token in doc[head.i + 1 : head.right_edge.i + 1]:
        edge = token.left_edge.i
        is_set_off = edge > 0 and (doc[edge - 1].text in ",(" or doc[edge].text in ",(")
        is_aside = token.dep_ in ("relcl", "appos", "acl") and is_set_off
        if (is_aside and not _is_name(token)) or token == without or token.is_ancestor(without):
            return max(edge, head.i + 1)
    return head.right_edge.i + 1


def _is_name(token: Token) -> bool:
    """As in "Dayton, Ohio", or in "Ada, Bob and Eve" if the parser took that for an apposition."""
    is_listed = all(child.dep_ in ("cc", "conj") for child in token.rights)
    return token.pos_ == "PROPN" == token.head.pos_ and is_listed


def _trim(span: Span) -> Span:
    def is_loose(token: Token) -> bool:
        if token.is_quote:
            return (
                sum(own.is_quote for own in span) % 2 == 1 or span[0].is_quote == span[-1].is_quote
            )
        return token.is_space or (token.tag_ in (",", ".", ":", "CC") and token.lower_ != "neither")

    while len(span) and (is_loose(span[-1]) or span[-1].text in "(["):
        span = span[:-1]
    while len(span) and is_loose(span[0]):
        span = span[1:]
    return span
