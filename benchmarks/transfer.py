"""Score `en_epre` on CoNLL04, which it never trained on.

python -m benchmarks.transfer en_epre corpus/conll04/test.spacy
"""

from dataclasses import replace
from pathlib import Path

import typer

from spacy_triples.cli._shared import read_data
from spacy_triples.loading import load_pipeline
from spacy_triples.scoring.matching import compare
from spacy_triples.scoring.triples import score_triples
from spacy_triples.training.evaluate import predict

AS_CONLL04 = {
    "works_for": "Work_For",
    "based_in": "OrgBased_In",
    "located_in": "Located_In",
    "lives_in": "Live_In",
    "born_in": "Live_In",
}


def main(model: str, data: Path) -> None:
    """Print boundaries scores over the relations that both sides have."""
    nlp = load_pipeline(model)
    examples = predict(nlp, list(read_data(nlp, data)))
    for example in examples:
        gold, found = example.reference._, example.predicted._
        gold.triples = [t for t in gold.triples if t.relation in AS_CONLL04.values()]
        found.triples = [
            replace(t, relation=AS_CONLL04[t.relation])
            for t in found.triples
            if t.relation in AS_CONLL04
        ]
    score = score_triples(compare(examples))["boundaries"]
    print(*(f"{part.upper()} {100 * score[part]:.1f}" for part in "prf"), f"of {score['gold']}")


if __name__ == "__main__":
    typer.run(main)
