"""How often a pipeline orders the two events of a plain sentence rightly, from its raw text.

python -m benchmarks.event_order MODEL [--dev]
"""

from pathlib import Path

import typer

from spacy_triples import formats
from spacy_triples.annotation.storage import get_triples
from spacy_triples.loading import load_pipeline

TEST, DEV = Path("assets/temporal/plain.jsonl"), Path("assets/temporal/plain_dev.jsonl")


def main(model: str, dev: bool = False) -> None:
    """Print the sentences whose `before` triple is missing, and the count of the others."""
    nlp, gold, right = load_pipeline(model), formats.read(DEV if dev else TEST), 0
    for doc in gold:
        found = get_triples(nlp(doc.text))
        if {tuple(map(str, triple)) for triple in found} >= {tuple(map(str, get_triples(doc)[0]))}:
            right += 1
        else:
            print(doc.text, *found)
    print(f"Right: {right} of {len(gold)}")


if __name__ == "__main__":
    typer.run(main)
