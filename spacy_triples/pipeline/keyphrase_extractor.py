"""The `keyphrase_extractor` component."""

from collections.abc import Iterable

from spacy.tokens import Doc
from spacy.training import Example

from ..annotation.records import KEYPHRASES, KEYWORDS, other_keys
from ..annotation.storage import get_span_group, set_scored_spans
from ..errors import check_at_least
from ..openie.keyphrases import rank_keyphrases
from ..scoring.assessment import Assessment
from ..scoring.keyphrases import format_keyphrase_scores, score_keyphrases
from ._untrained import JudgedPipe, require


class KeyphraseExtractor(JudgedPipe):
    """Writes at most `limit` phrases to `doc.spans["keyphrases"]`, best first."""

    def __init__(self, name: str, limit: int) -> None:
        check_at_least(1, limit=limit)
        self.name, self.limit = name, limit

    def __call__(self, doc: Doc) -> Doc:
        require(doc, self.name, "POS")
        set_scored_spans(doc, KEYPHRASES, rank_keyphrases(doc)[: self.limit])
        return doc

    def assess(self, examples: Iterable[Example]) -> Assessment:
        """Over the texts that have gold phrases."""
        texts = ((_phrases(example.reference), _phrases(example.predicted)) for example in examples)
        scores = score_keyphrases((gold, found) for gold, found in texts if gold)
        return Assessment(
            scores, "F1 of the first 10", scores["at_10"]["f"], format_keyphrase_scores
        )


def _phrases(doc: Doc) -> list[str]:
    return list(map(str, (*get_span_group(doc, KEYPHRASES), *other_keys(doc).get(KEYWORDS, ()))))
