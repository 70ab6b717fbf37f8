"""The Graph."""

import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

from ..errors import Report, TriplesError
from .export import NAMESPACE, ExportFormat, export
from .merging import Merger
from .parts import Edge
from .search import search
from .sources import read_records
lazy from .networks import to_networkx
lazy from .tabular import to_frame


class Graph:
    """Triples with their entities and relations merged. docs/graph.md describes how.

    nodes, edges: In the order of their first mention.
    report: What was left out or repaired.
    """

    def __init__(
        self,
        source: Any,
        *,
        aliases: Mapping[str, str] | None = None,
        relations: Mapping[str, str | Iterable[str]] | None = None,
        symmetric: Collection[str] = (),
        threshold: float = 0.0,
    ) -> None:
        """source: A Doc, Docs or records, or a file or folder of triples.
        aliases: From a name to the one to use for it.
        relations: From each relation of a schema to the phrases that state it.
        symmetric: Relations without direction.
        threshold: The lowest score of a triple.
        """
        if not all(isinstance(own or {}, Mapping) for own in (aliases, relations)) or not all(
            isinstance(name, str) for name in (aliases or {}).values()
        ):
            raise TriplesError('give dicts: aliases={"ALIAS": "NAME"}, relations={"LABEL": [...]}')
        schema = {label: _phrases(label, own) for label, own in (relations or {}).items()}
        if not 0 <= threshold <= 1:
            raise TriplesError(f"the threshold must lie between 0 and 1, not at {threshold}")
        self.report = Report()
        merger = Merger(aliases or {}, threshold, self.report)
        for record in read_records(source, self.report):
            merger.add(record)
        labels = {symmetric} if isinstance(symmetric, str) else set(symmetric)
        self.nodes, self.edges = merger.finish(schema, labels)
        self._symmetric = merger.symmetric

    def __repr__(self) -> str:
        return f"<Graph of {len(self.nodes):,} nodes and {len(self.edges):,} edges>"

    def search(
        self, subject: str | None = None, relation: str | None = None, object: str | None = None
    ) -> list[Edge]:
        """The edges that fit all that is given, the most often stated first."""
        return search(self.edges, subject, relation, object, self._symmetric)

    def export(
        self,
        path: str | os.PathLike[str],
        format: ExportFormat | None = None,
        *,
        namespace: str = NAMESPACE,
    ) -> None:
        """Write a file, in the format of its suffix. namespace: What RDF's IRIs start with."""
        export(self.nodes, self.edges, Path(path), format, namespace)

    def to_networkx(self) -> Any:
        """A MultiDiGraph whose nodes are names and whose edge keys are relations."""
        return to_networkx(self.nodes, self.edges)

    def to_frame(self) -> Any:
        """A pandas data frame with a row per edge."""
        return to_frame(self.edges)


def _phrases(label: str, own: Any) -> list[str]:
    phrases = list(own) if isinstance(own, list | tuple | set) else [own]
    if not label.strip() or not all(isinstance(phrase, str) for phrase in phrases):
        raise TriplesError(f'give the relation {label!r} a list of phrases, as in ["works for"]')
    return phrases
