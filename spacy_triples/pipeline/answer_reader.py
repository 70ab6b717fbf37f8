"""The `answer_reader` component: the span of some passages that answers a question."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc

from ..batching import Ints
from ..decoding.answers import best_answer
from ..encoder.pretrained import Task
from ..errors import TriplesError
from ..openie.confidence import shipped
from ..openie.retrieval import Passage
from ._extractor import check_threshold
from ._pretrained import PretrainedPipe

MAX_QUESTION_PIECES = 96
_WINDOW, _OVERLAP = 384, 96


class Answer(NamedTuple):
    """start, end: In the document that `source` names. passage: The text around it."""

    text: str
    score: float
    source: Any
    start: int
    end: int
    passage: str


class _Chunk(NamedTuple):
    """offsets: The characters of each of the passage's pieces, which begin at `start` in `ids`."""

    ids: Ints
    start: int
    offsets: list[tuple[int, int]]
    passage: Passage


class AnswerReader(PretrainedPipe):
    """threshold: The lowest score of an answer."""

    # The default reader's int8 logits stay closer to float32 with less.
    _smoothing = 0.6

    def __init__(self, name: str, *, threshold: float, model: str) -> None:
        super().__init__(name, {"answers": model})
        check_threshold(threshold or None)
        self.threshold = threshold

    def __call__(self, doc: Doc) -> Doc:
        return doc

    def read(self, question: str, passages: Sequence[Passage]) -> Answer | None:
        """The best answer in any overlapping chunk of the passages, unless it is too unlikely."""
        chunks = [chunk for passage in passages for chunk in self._chunks(question, passage)]
        answers = []
        for chunk, logits in zip(
            chunks, self._logits("answers", [c.ids for c in chunks]), strict=True
        ):
            first, last, prob = best_answer(logits, chunk.start, chunk.start + len(chunk.offsets))
            source, offset, text = chunk.passage
            covered = text[chunk.offsets[first][0] : chunk.offsets[last][1]]
            start = offset + chunk.offsets[last][1] - len(covered.lstrip())
            if (found := covered.strip()) and prob >= self.threshold:
                answers.append(
                    Answer(found, round(prob, 4), source, start, start + len(found), text)
                )
        return max(answers, key=lambda answer: answer.score, default=None)

    def _chunks(self, question: str, passage: Passage) -> Iterator[_Chunk]:
        splitter = self._shim("answers").splitter
        asked, read = (
            splitter.tokenizer.encode(text, add_special_tokens=False)
            for text in (question.strip(), passage.text)
        )
        if not 0 < len(asked) <= MAX_QUESTION_PIECES:
            raise TriplesError("ask a question of at most about 60 words")
        room = min(_WINDOW, splitter.max_pieces) - len(splitter.join(asked.ids, [])[0])
        ids, offsets = read.ids, read.offsets
        for start in range(0, max(len(ids) - _OVERLAP, bool(ids)), room - _OVERLAP):
            window = splitter.join(asked.ids, ids[start : start + room])
            yield _Chunk(*window, offsets[start : start + room], passage)

    def _samples(self, task: Task) -> list[Ints]:
        samples = shipped("samples")
        return [
            chunk.ids
            for at, (question, _) in enumerate(samples)
            for _, text in (samples[at], samples[at - 1])
            for chunk in self._chunks(question, Passage(None, 0, text))
        ]
