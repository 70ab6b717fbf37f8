"""The data for `distill`: gold, and texts and their variants as a teacher labels them."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ..annotation.parts import cut_text
from ..annotation.passages import Reading, split_passages
from ..annotation.schema import UNTYPED
from ..annotation.storage import (
    get_entities,
    get_triples,
    has_triples_set,
    is_annotated,
    set_triples,
)
from ..errors import Report, TriplesError
from ..extraction.outputs import OneFile, Writer
from ..extraction.records import BATCH_RECORDS, in_batches
from ..extraction.workers import Extractor
from ..formats.annotations import read_docs, write_docs
from ..formats.names import Format
from ..formats.texts import list_text_files, read_texts
from ..training.corpus import split_off_dev
from ..training.recipe import Source
from ..training.summary import count_relations, describe_labels
from ..training.variants import make_variants
from ._shared import blank_pipeline, progress, read_data, say, say_report
from ._training_data import TrainingData, can_split

MAX_CHARACTERS = 20_000_000
# Longer texts are cut, so that a part of one can be held out.
_PIECE_CHARACTERS = 2000
# Variants are made until there are about so many sentences.
_ENOUGH_SENTENCES, _MAX_VARIANTS = 40_000, 8


def read_unlabelled(paths: list[Path], field: str, *, by_line: bool) -> list[str]:
    """The distinct texts of some files and folders."""
    report, characters = Report(), 0
    texts: dict[str, None] = {}
    for file in list_text_files(paths, report):
        for record in read_texts(file, report, field=field, by_line=by_line):
            if record.get("entities") or record.get("triples"):
                report.place = str(file)
                report.note("records whose annotations are not used; give them as --gold")
            texts[record["text"]] = None
            characters += len(record["text"])
            if characters > MAX_CHARACTERS:
                raise TriplesError(
                    f"{file}: the texts pass {MAX_CHARACTERS:,} characters, more than a student "
                    f"can use; give a sample of them"
                )
    say_report(report)
    return [text for text in texts if text.strip()]


def read_annotated(lang: str, path: Path | None, format: Format | None) -> list[Doc]:
    """Annotations, in which every triple counts as certain whatever score it came with."""
    if path is None:
        return []
    docs = list(filter(is_annotated, read_data(blank_pipeline(lang), path, format)))
    if not count_relations(docs):
        raise TriplesError(f"{path}: it has no triples; annotate some, or leave it out")
    for doc in filter(has_triples_set, docs):
        set_triples(doc, [replace(triple, score=1.0) for triple in get_triples(doc)])
    return docs


def prepare_lessons(
    teacher: Extractor,
    texts: list[str],
    *,
    gold: list[Doc],
    dev: list[Doc],
    folder: Path,
    variants: int | None,
    seed: int,
) -> TrainingData:
    """Have the teacher label, and leave the files to train on in the folder."""
    lang = teacher.nlp.lang or "xx"
    reader, known = blank_pipeline(lang), {doc.text for doc in gold + dev}
    pieces = (piece for t in texts if t not in known for _, piece in cut_text(t, _PIECE_CHARACTERS))
    labelled = _label(teacher, filter(str.strip, pieces), reader, folder / "texts.jsonl")
    if not dev and can_split(gold, _count_sentences(gold)):
        gold, dev = split_off_dev(gold)
        say(f"Holding out {len(dev):,} gold texts as dev data; the teacher may have learnt them")
    elif not dev and can_split(labelled, _count_sentences(labelled)):
        labelled, dev = split_off_dev(labelled)
        say(f"Holding out {len(dev):,} texts as dev data, so F1 is agreement with the teacher")
    held = {doc.text for doc in dev}
    if shared := sum(doc.text in held for doc in gold):
        say(f"Leaving out {shared:,} gold texts that are dev data too")
    originals = [doc for doc in gold if doc.text not in held] + labelled
    if variants is None:
        variants = min(_ENOUGH_SENTENCES // max(_count_sentences(originals), 1), _MAX_VARIANTS)
        variants = variants if labelled else max(variants, 1)
    readings = (getattr(pipe, "reading", Reading()) for _, pipe in teacher.nlp.pipeline)
    made = make_variants(originals, max(readings), rounds=variants, seed=seed)
    varied = _label(teacher, (t for t in made if t not in held), reader, folder / "variants.jsonl")
    train = originals + varied
    say(
        f"Texts to learn from: {len(originals) - len(labelled):,} gold, {len(labelled):,} labelled "
        f"by the teacher, {len(varied):,} variants"
    )
    _check_labels(gold, labelled + varied)
    for line in describe_labels(train, dev or originals):
        say(line)
    train_source = dev_source = _save(train, folder / "train.spacy")
    if dev:
        dev_source = _save(dev, folder / "dev.spacy")
    else:
        say("Too little data to hold any out, so all of it is trained on")
    relations = sorted(count_relations(train))
    return TrainingData(
        train, dev or train, train_source, dev_source, lang, _count_sentences(train), relations
    )


def _label(teacher: Extractor, texts: Iterable[str], reader: Language, file: Path) -> list[Doc]:
    """The file is never marked as finished, so that a resumed run keeps all of it."""
    writer = Writer(OneFile(file), teacher.identify())
    records = progress(({"text": text} for text in texts), "Labelling")
    for batch in writer.resume(in_batches(records, BATCH_RECORDS)):
        writer.write(batch, teacher(batch))
    return list(read_docs(reader, file, Report())) if file.stat().st_size else []


def _check_labels(gold: list[Doc], labelled: list[Doc]) -> None:
    if not labelled:
        raise TriplesError(
            "no text is left for the teacher to label; give some that are not in --gold or --dev"
        )
    if not count_relations(labelled):
        raise TriplesError(
            "the teacher finds no triples in these texts; give more, of the kind that it knows"
        )
    for kind, find in (("relations", count_relations), ("entity types", _types)):
        taught, annotated = set(find(labelled)), set(find(gold))
        if taught and annotated and annotated.isdisjoint(taught):
            raise TriplesError(
                f"the teacher's {kind} {sorted(taught)[:10]} are not among those of --gold, "
                f"{sorted(annotated)[:10]}; rename them there, or use `train`"
            )
        if unknown := sorted(annotated - taught):
            say(f"Warning: the teacher never gives {unknown[:10]}, so its texts teach against them")


def _types(docs: Iterable[Doc]) -> set[str]:
    return {entity.label_ for doc in docs for entity in get_entities(doc)} - {UNTYPED}


def _count_sentences(docs: Iterable[Doc]) -> int:
    return sum(len(split_passages(doc, Reading())) for doc in docs)


def _save(docs: list[Doc], file: Path) -> Source:
    write_docs(docs, file)
    return Source(file, "all", None)
