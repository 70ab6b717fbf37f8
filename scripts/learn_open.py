"""Learn OLLIE's patterns, and the weights that score the triples of `reverb` and `ollie`.

python -m scripts.learn_open CARB_DEV CORPUS...

The corpora, in any format of annotations, give only their raw texts.
"""

import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import spacy
import typer
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from spacy.tokens import Doc

from spacy_triples import formats
from spacy_triples.errors import Report
from spacy_triples.openie.confidence import Candidate
from spacy_triples.openie.ollie import Patterns
from spacy_triples.openie.ollie_learning import learn_patterns
from spacy_triples.openie.reverb import find_reverb
from spacy_triples.scoring.carb import Statement, match_all, precisions, statements

_DATA = Path("spacy_triples/openie/data")
_SUREST, _MIN_SEEDS = 0.5, 4


def fit_weights(
    find: Callable[[Doc], Iterable[Candidate]], parsed: Sequence[Doc], gold: Sequence[Doc]
) -> dict[str, float]:
    """A logistic regression from the clues of a triple to the precision that CaRB gives it."""
    clues, credits = [], []
    for doc, reference in zip(parsed, gold, strict=True):
        found = list(find(doc))
        stated = [Statement(own.subject.text, own.relation, own.object.text) for own in found]
        credits += precisions(match_all(statements(reference), stated)[..., 0]).tolist()
        clues += [dict.fromkeys(own.all_clues(), 1) for own in found]
    vectorizer = DictVectorizer(sparse=False)
    model = LogisticRegression(alpha=3, fit_intercept=False, max_iter=1000).fit(
        vectorizer.fit_transform(clues * 2),
        np.repeat([1, 0], len(clues)),
        np.concatenate([credits, 1 - np.array(credits)]),
    )
    return dict(zip(vectorizer.feature_names_, model.coef_[0].round(3).tolist(), strict=True))


def learn(gold: Sequence[Doc], dev: Sequence[Doc], corpus: Sequence[Doc]) -> None:
    """Write the files. dev: The texts of the gold, parsed."""
    reverb = fit_weights(find_reverb, dev, gold)
    triples = (found.scored(reverb, "") for doc in corpus for found in find_reverb(doc))
    patterns = learn_patterns((t for t in triples if t.score >= _SUREST), corpus, _MIN_SEEDS)
    ollie = fit_weights(Patterns(patterns), dev, gold)
    _write("reverb_weights", reverb)
    _write("ollie_weights", ollie)
    rows = ",\n".join(json.dumps(pattern._asdict()) for pattern in patterns)
    (_DATA / "ollie_patterns.json").write_text(f"[\n{rows}\n]\n", encoding="utf-8")


def _write(name: str, content: Any) -> None:
    (_DATA / f"{name}.json").write_text(json.dumps(content, indent=0) + "\n", encoding="utf-8")


def main(carb_dev: Path, corpora: list[Path], parser: str = "en_core_web_sm") -> None:
    """Parse the texts, and learn."""
    nlp, gold = spacy.load(parser, exclude=["ner"]), formats.read(carb_dev, report=Report())
    texts = {doc.text: 0 for path in corpora for doc in formats.read(path, report=Report())}
    learn(gold, list(nlp.pipe(doc.text for doc in gold)), list(nlp.pipe(texts)))


if __name__ == "__main__":
    typer.run(main)
