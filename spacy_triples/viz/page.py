"""One HTML page that needs nothing else: arcs over the text, and a graph."""

import html
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from importlib.resources import files
from string import Template
from typing import Any

from ..annotation.names import tidy, type_key
from ..errors import Report
from ..graph.build import Graph
from ..graph.sentences import Sentences
from ..graph.sources import read_records

MAX_TRIPLES = 20_000
_EVIDENCE_PER_EDGE = 20


class Page(str):
    """HTML, which a notebook shows inline.

    left_out: How many triples came after the most that a page holds.
    report: What else was left out or repaired.
    """

    left_out: int
    report: Report

    def _repr_html_(self) -> str:
        # In a frame of its own, its script and styles cannot reach the notebook.
        style = "width: 100%; height: 640px; border: 0"
        source = html.escape(self)
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{source}"></iframe>'

    def __repr__(self) -> str:
        return f"<Page of {len(self):,} characters>"


def render(source: Any, *, threshold: float = 0.0, **merging: Any) -> Page:
    """Draw the triples of a Doc, of several, or of a file. It takes the options of `Graph`."""
    report, records, room = Report(), [], MAX_TRIPLES
    for record in read_records(source, report):
        triples = [triple for triple in record["triples"] if triple["score"] >= threshold]
        if triples and room > 0:
            records.append(record | {"triples": triples[:room]})
        room -= len(triples)
    graph = Graph(records, threshold=threshold, **merging)
    report.place = ""
    for event, count in graph.report.counts.items():
        report.note(event, count)
    data = {"passages": list(_passages(records)), "leftOut": max(-room, 0), **_network(graph)}
    folder = files("spacy_triples.viz") / "templates"
    parts = {name: (folder / name).read_text(encoding="utf-8") for name in _TEMPLATES}
    page = Page(
        Template(parts.pop("page.html")).substitute(
            style=parts.pop("page.css"),
            script="\n".join(parts.values()),
            data=json.dumps(data, ensure_ascii=False).replace("<", r"\u003c"),
        )
    )
    page.left_out, page.report = max(-room, 0), report
    return page


_TEMPLATES = ("page.html", "page.css", "shared.js", "arcs.js", "layout.js", "graph.js", "page.js")


def _passages(records: Iterable[Mapping[str, Any]]) -> Iterator[dict[str, Any]]:
    """Each sentence that has triples, with offsets counted from its start."""
    for record in records:
        sentences, inside = Sentences(record["text"]), defaultdict(list)
        for triple in record["triples"]:
            pair = triple["subject"], triple["object"]
            start, end = min(own["start"] for own in pair), max(own["end"] for own in pair)
            inside[sentences.around(start, end)].append((triple, pair))
        for (offset, text), own in sorted(inside.items(), key=lambda item: item[0]):
            spans: dict[tuple[int, int, str], int] = {}
            arcs = []
            for triple, pair in own:
                keys = [(s["start"] - offset, s["end"] - offset, _type(s)) for s in pair]
                subject, object_ = (spans.setdefault(key, len(spans)) for key in keys)
                arcs.append((subject, triple["relation"], object_, triple["score"]))
            yield {"document": record["id"], "text": text, "spans": list(spans), "arcs": arcs}


def _type(span: Mapping[str, Any]) -> str:
    return span["label"] if type_key(span["label"]) else ""


def _network(graph: Graph) -> dict[str, Any]:
    numbers = {node: at for at, node in enumerate(graph.nodes)}
    edges = [
        {
            "subject": numbers[edge.subject],
            "relation": edge.relation,
            "object": numbers[edge.object],
            "count": edge.count,
            "score": edge.score,
            "evidence": [
                (own.document, tidy(own.sentence), own.score)
                for own in edge.evidence[:_EVIDENCE_PER_EDGE]
            ],
        }
        for edge in graph.search()
    ]
    nodes = [{"name": n.name, "type": n.type, "aliases": n.aliases} for n in graph.nodes]
    return {"nodes": nodes, "edges": edges}
