"""The `reverb` and `ollie` components: open triples from tags, or from a parse."""

from collections.abc import Callable, Iterable

from spacy.tokens import Doc, Span
from spacy.training import Example

from ..annotation.storage import replace_triples
from ..openie.confidence import Candidate, shipped
from ..openie.ollie import Pattern, Patterns
from ..openie.reverb import find_reverb
from ..scoring.assessment import Assessment
from ..scoring.carb import assess_open_triples
from ._extractor import check_threshold
from ._untrained import JudgedPipe, require


class OpenRules(JudgedPipe):
    """method: "reverb" or "ollie". docs/open.md describes them."""

    def __init__(self, name: str, method: str, threshold: float) -> None:
        check_threshold(threshold or None)
        self.name, self.threshold = name, threshold
        self._weights = shipped(f"{method}_weights")
        self._find: Callable[[Doc], Iterable[Candidate]] = find_reverb
        self._needs = ["TAG", "POS"]
        if method == "ollie":
            self._find = Patterns(Pattern(**row) for row in shipped("ollie_patterns"))
            self._needs.insert(0, "DEP")

    def __call__(self, doc: Doc) -> Doc:
        require(doc, self.name, *self._needs)
        entities = {(entity.start, entity.end): entity for entity in doc.ents}

        def typed(span: Span) -> Span:
            return entities.get((span.start, span.end), span)

        named = (
            f._replace(subject=typed(f.subject), object=typed(f.object)) for f in self._find(doc)
        )
        triples = (found.scored(self._weights, self.name) for found in named)
        replace_triples(doc, self.name, (t for t in triples if t.score >= self.threshold))
        return doc

    def assess(self, examples: Iterable[Example]) -> Assessment:
        """CaRB's scores."""
        return assess_open_triples(examples)
