"""The `triple_ruler` component: triples from patterns."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Self

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example

from ..annotation.records import Record
from ..annotation.storage import replace_triples
from ..annotation.triple import Triple
from ..errors import TriplesError, located
from ..formats.jsonl import format_record
from ..openie.rules import Rules, read_patterns
from ..scoring.triples import make_triples_scorer
from ._untrained import require

_FILE = "patterns.jsonl"


class TripleRuler(Pipe):
    """docs/patterns.md describes the patterns. threshold: The lowest score of one that counts."""

    def __init__(self, nlp: Language, name: str) -> None:
        self.name, self.threshold = name, 0.0
        self._nlp = nlp
        self.clear()

    def clear(self) -> None:
        """Remove all patterns."""
        self.patterns: list[Record] = []
        self._rules = Rules(self._nlp.vocab, self._nlp.make_doc)

    @property
    def entity_types(self) -> list[tuple[str, ...]]:
        """For each slot that names any, the labels that fit it."""
        return self._rules.entity_types

    def add_patterns(self, patterns: Iterable[str | Record]) -> None:
        """Each is a typed pattern, or an object with "pattern" and "relation"."""
        if isinstance(patterns, str | dict):
            raise TriplesError("add_patterns takes a list of patterns; put this one in a list")
        for number, pattern in enumerate(patterns, start=1):
            entry = pattern if isinstance(pattern, dict) else {"pattern": pattern}
            self._add(f"pattern {number}", entry)

    def add_file(self, path: Path) -> None:
        """Add the patterns of a file."""
        for place, entry in read_patterns(Path(path)):
            self._add(place, entry)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        patterns: Path | None = None,
    ) -> None:
        """patterns: A file, whose patterns are added."""
        if patterns:
            self.add_file(patterns)

    def __call__(self, doc: Doc) -> Doc:
        require(doc, self.name, *sorted(self._rules.needs))
        best: dict[Any, Triple] = {}
        for subject, rule, object_ in sorted(self._rules(doc), key=lambda found: found[1].score):
            key = subject.start, subject.end, rule.relation, object_.start, object_.end
            if rule.score >= self.threshold:
                best[key] = Triple(subject, rule.relation, object_, rule.score, self.name)
        replace_triples(doc, self.name, best.values())
        return doc

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """For `spacy evaluate`."""
        return make_triples_scorer(self.name)(examples, source=self.name)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """The patterns as JSONL."""
        return b"".join(map(format_record, self.patterns))

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        """Replace the patterns."""
        self.clear()
        self.add_patterns(map(json.loads, data.splitlines()))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Write a folder with patterns.jsonl, which may be edited."""
        Path(path).mkdir(parents=True, exist_ok=True)
        Path(path, _FILE).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        """Replace the patterns."""
        self.clear()
        self.add_file(Path(path, _FILE))
        return self

    def _add(self, place: str, entry: Record) -> None:
        with located(place):
            self._rules.add(entry)
        self.patterns.append(entry)
