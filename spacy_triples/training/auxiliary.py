"""Multi-task training: the examples of auxiliary tasks, their batches, and leaving them out."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import chain, cycle, islice
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import load_model_from_config, logger, registry

from ..encoder.pieces import SEPARATOR
from ..errors import Report, TriplesError, check_at_least
from ..formats.auxiliary import read_pairs, read_tagged
from .batcher import make_batcher

type Corpus = Callable[[Language], Iterable[Example]]

_KEY = "spacy_triples.auxiliary"


def auxiliary_target(example: Example) -> tuple[str | None, Any]:
    """An Example's auxiliary task, or None, and what it should give.

    That is a score from 0 to 1, a label, or the first token, last token and type of each entity.
    """
    return example.reference.user_data.get(_KEY, (None, None))


@registry.readers("spacy_triples.WithAuxiliary.v1")
def add_auxiliary(
    main: Callable[[Language], Iterable[Example]],
    similarity: Path | None = None,
    entailment: Path | None = None,
    ner: Path | None = None,
) -> Callable[[Language], Iterable[Example]]:
    """A corpus, and the files of any of the three auxiliary tasks."""
    files = {"similarity": similarity, "entailment": entailment, "ner": ner}
    given = {task: Path(file) for task, file in files.items() if file}
    read = lru_cache(maxsize=len(files))(_read)
    return lambda nlp: chain(main(nlp), *(read(nlp, *item) for item in given.items()))


def _read(nlp: Language, task: str, path: Path) -> list[Example]:
    report, items = Report(), list[tuple[list[str], Any]]()
    if task == "ner":
        for text, mentions in read_tagged(path):
            doc = nlp.tokenizer(text)
            spans = (doc.char_span(*mention, alignment_mode="expand") for mention in mentions)
            entities = [(span.start, span.end - 1, span.label_) for span in spans if span]
            items.append(([token.text for token in doc], entities))
    else:
        for *texts, target in read_pairs(path, task, report):
            first, second = ([token.text for token in nlp.tokenizer(text)] for text in texts)
            items.append(([*first, SEPARATOR, *second], target))
    if not items:
        raise TriplesError(f"{path}: there is nothing in it to learn {task} from")
    if task == "similarity":
        low, high = (extreme(score for _, score in items) for extreme in (min, max))
        items = [(words, (score - low) / (high - low or 1)) for words, score in items]
    for line in report.lines():
        logger.warning(line)
    return [_example(nlp, words, (task, target)) for words, target in items]


def _example(nlp: Language, words: list[str], target: tuple[str, Any]) -> Example:
    """As one sentence, so that the encoder reads a pair together."""
    doc = Doc(nlp.vocab, words, sent_starts=[at == 0 for at in range(len(words))])
    doc.user_data[_KEY] = target
    return Example(doc, doc)


@registry.batchers("spacy_triples.batch_by_task.v1")
def make_task_batcher(
    size: int = 12, auxiliary_size: int = 6, sequential: bool = False, total_steps: int = 0
) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """Batches of `size` main examples, with `auxiliary_size` of each other task in turn.

    sequential: Keep the tasks apart: the auxiliary ones one after another, and then the main
        one. They get the same shares of the `total_steps` as they would of a mixed batch.
    """
    check_at_least(1, size=size, auxiliary_size=auxiliary_size)
    if sequential and total_steps < 1:
        raise TriplesError("sequential training needs training.max_steps, to share them out")
    leading = total_steps * auxiliary_size // (size + auxiliary_size) if sequential else None
    return partial(_batches, size=size, auxiliary_size=auxiliary_size, leading=leading)


def _batches(
    examples: Iterable[Example], *, size: int, auxiliary_size: int, leading: int | None
) -> Iterator[list[Example]]:
    tasks = defaultdict(list)
    for example in examples:
        tasks[auxiliary_target(example)[0]].append(example)
    main = tasks.pop(None, [])
    others = [tasks[task] for task in sorted(tasks, key=str, reverse=True)]
    if not others:
        yield from make_batcher(size)(main)
    elif leading is None:
        streams = cycle([_endless(own, auxiliary_size) for own in others])
        yield from (batch + next(next(streams)) for batch in make_batcher(size)(main))
    else:
        for own in others:
            yield from islice(_endless(own, size), leading // len(others))
        yield from _endless(main, size)


def _endless(examples: list[Example], size: int) -> Iterator[list[Example]]:
    while examples:
        yield from make_batcher(size)(examples)
        random.shuffle(examples)


@registry.callbacks("spacy_triples.without_auxiliary.v1")
def make_auxiliary_remover() -> Callable[[Language], Language]:
    """A `before_to_disk` callback that saves a pipeline without its auxiliary heads."""
    return without_auxiliary


def without_auxiliary(nlp: Language) -> Language:
    """The pipeline itself if it has no auxiliary heads, or else a copy that lacks them."""
    names = [name for name, pipe in nlp.components if getattr(pipe, "is_auxiliary", False)]
    if not names:
        return nlp
    copy = load_model_from_config(nlp.config)
    for name in names:
        copy.remove_pipe(name)
    return copy.from_bytes(nlp.to_bytes(exclude=names), exclude=["config.cfg"])
