"""OLLIE's patterns: the paths that join the words of ReVerb's surest triples in a corpus."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import product

from spacy.tokens import Doc, Token

from ..annotation.triple import Triple
from .ollie import ITSELF, NOUN, SUBJECTS, Pattern, follow, kind_of

_MAX_STEPS = 3
# Three words also meet by chance. Of the places where a pattern fits, so many must be seeds.
_MIN_SHARE = 0.02
# These lead to another statement, and not to an object.
_NO_OBJECTS = frozenset(("conj", "cc", "punct", *SUBJECTS))
# The heads of a subject and an object, and the word that states their relation; by their lemmas.
type _Seed = tuple[str, str, str]
# A Pattern without its count.
type _Key = tuple[str, str, str]


def learn_patterns(seeds: Iterable[Triple], docs: Sequence[Doc], min_seeds: int) -> list[Pattern]:
    """The patterns along which at least so many different seeds occur, commonest first."""
    sentences: list[dict[str, list[Token]]] = []
    holding = defaultdict(set)
    for sentence in (sentence for doc in docs for sentence in doc.sents):
        words = defaultdict(list)
        for token in sentence:
            words[token.lemma_].append(token)
            holding[token.lemma_].add(len(sentences))
        sentences.append(words)
    found = defaultdict(set)
    for seed in {seed for triple in seeds for seed in _seeds(triple)}:
        for at in set.intersection(*(holding[lemma] for lemma in seed)):
            for subject, word, object_ in product(*(sentences[at][lemma] for lemma in seed)):
                if pattern := _pattern(subject, word, object_):
                    found[pattern].add(seed)
    counts = {key: len(own) for key, own in found.items() if len(own) >= min_seeds}
    fits = _count_fits(docs, counts)
    patterns = (Pattern(*key, n) for key, n in counts.items() if n >= _MIN_SHARE * fits[key])
    return sorted(patterns, key=lambda pattern: (-pattern.seeds, pattern))


def _count_fits(docs: Iterable[Doc], keys: Collection[_Key]) -> Counter[_Key]:
    paths, fits = {key[:2] for key in keys}, Counter[_Key]()
    for word in (word for doc in docs for word in doc):
        kind = kind_of(word)
        for path in (path for own, path in paths if own == kind and follow(word, path)):
            labels = {ITSELF, *(child.dep_ for child in word.children)}
            fits.update((kind or "", path, label) for label in labels)
    return fits


def _seeds(triple: Triple) -> Iterator[_Seed]:
    subject, object_ = triple.subject.root, triple.object.root
    content = [word for word in triple.predicate or () if kind_of(word)]
    if content:
        yield subject.lemma_, content[0].lemma_, object_.lemma_
    if content and content[0].lemma_ == "be":
        # "Ada is the head of Acme" may also be said with no verb.
        yield subject.lemma_, (*content[1:], object_)[0].lemma_, object_.lemma_


def _pattern(subject: Token, word: Token, object_: Token) -> _Key | None:
    kind, to_subject, to_object = kind_of(word), _path(word, subject), _path(word, object_)
    if not kind or not 0 < len(to_subject) <= _MAX_STEPS or len(to_object) > _MAX_STEPS:
        return None
    path, label = " ".join(to_subject), (*to_object, ITSELF)[0]
    # A path may climb, and then step down to a subject. A noun speaks only of the word above it.
    down = [step for step in to_subject if not step.startswith("^")]
    is_plain = SUBJECTS.issuperset(down) and len(down) < 2
    if kind == NOUN:
        is_plain = len(to_subject) == 1 and not down and label in (ITSELF, "prep")
    has_object = not label.startswith("^") and label not in _NO_OBJECTS
    return (
        (kind, path, label) if is_plain and has_object and follow(word, path) == subject else None
    )


def _path(start: Token, end: Token) -> list[str]:
    up, down = ([token, *token.ancestors] for token in (start, end))
    return [f"^{t.dep_}" for t in up if t not in down] + [t.dep_ for t in down[::-1] if t not in up]
