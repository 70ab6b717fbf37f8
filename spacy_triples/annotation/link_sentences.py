"""TLINK-C's data: each temporal link gives its sentence and its class."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import Report, TriplesError
from .passages import Reading, split_passages
from .records import other_keys, record_to_doc
from .schema import expect, objects
from .storage import get_triples
from .temporal import CLASSES, CREATION_LINKS, to_class


def link_sentences(nlp: Language, docs: Iterable[Doc], report: Report) -> Iterator[Doc]:
    """A Doc for each sentence with links, whose `cats` count them by class.

    A link belongs to the sentence of its subject. A Doc with `cats` and no triples is one already.
    """
    for number, doc in enumerate(docs, start=1):
        keys = other_keys(doc)
        report.place = f"text {keys.get('id', number)}"
        links = [(t.subject.start_char, t.relation) for t in get_triples(doc)] + [
            (expect(link.get("start"), int, '"start"'), str(link.get("relation")))
            for link in objects(keys, CREATION_LINKS)
        ]
        if not links and doc.cats:
            yield record_to_doc(nlp, keys | {"text": doc.text, "cats": _classes(doc)})
            continue
        tokens = nlp.tokenizer(doc.text)
        sentences = [tokens[slice(*p.extent())] for p in split_passages(tokens, Reading())]
        ends = [sentence.end_char for sentence in sentences]
        counts: dict[int, Counter[str]] = defaultdict(Counter)
        for start, label in links if sentences else ():
            if class_ := to_class(label):
                counts[min(bisect_right(ends, start), len(ends) - 1)][class_] += 1
            else:
                report.note(f"dropped links labelled {label!r}, which is in none of the classes")
        for at, cats in sorted(counts.items()):
            record = {"text": sentences[at].text, "cats": dict(cats)}
            yield record_to_doc(nlp, {"doc_id": keys.get("id", number)} | record)


def _classes(doc: Doc) -> dict[str, float]:
    cats: dict[str, float] = defaultdict(float)
    for label, count in doc.cats.items():
        if (class_ := to_class(label)) is None or count < 0:
            raise TriplesError(
                f'the "cats" of {doc.text[:40]!r} give {label!r} {count}; '
                f"give one of {', '.join(CLASSES)} a number from 0"
            )
        cats[class_] += count
    return dict(cats)
