"""`spacy-triples assemble`."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from ..errors import TriplesError, located
from ._output import FolderOption, OverwriteOption, check_output_folder, save_pipeline
from ._shared import SymmetricOption, blank_pipeline, say
from ._training_options import OptimizeOption, SettingsOption, parse_settings
lazy from ..formats.jsonl import read_json_object
lazy from ..loading import load_any
lazy from ..openie.descriptions import read_descriptions
lazy from ..pipeline._untrained import PARSER

Method = Literal[
    "triple_ruler", "reverb", "ollie", "zero_shot_relations", "keyphrase_extractor", "answer_reader"
]
# The components of spaCy's own pipelines that would only cost each method time.
_UNUSED = {
    "reverb": ("parser", "senter", "lemmatizer"),
    "ollie": ("senter", "lemmatizer"),
    "keyphrase_extractor": ("parser", "senter", "lemmatizer", "ner"),
    "triple_ruler": (),
}


def assemble(
    method: Annotated[Method, Argument(help="A component that needs no training.")],
    output: FolderOption,
    patterns: Annotated[Path | None, Option(help="For triple_ruler: a file of patterns.")] = None,
    relations: Annotated[
        Path | None,
        Option(help="For zero_shot_relations: a JSON object from label to description."),
    ] = None,
    base: Annotated[
        str | None, Option(help="The pipeline to add it to; en_core_web_sm where one is needed.")
    ] = None,
    symmetric: SymmetricOption = None,
    settings: SettingsOption = None,
    fast_cpu: OptimizeOption = True,
    overwrite: OverwriteOption = False,
) -> None:
    """Build a pipeline that needs no training."""
    for name, given, owner in (
        ("patterns", patterns, "triple_ruler"),
        ("relations", relations, "zero_shot_relations"),
    ):
        if bool(given) != (method == owner):
            raise TriplesError(f"{owner} needs --{name} FILE, and no other method takes it")
    check_output_folder(output, overwrite=overwrite)
    config: dict[str, Any] = {"symmetric": symmetric} if symmetric else {}
    if relations:
        config["relations"] = _read_relations(relations)
    nlp = load_any(base or PARSER) if base or method in _UNUSED else blank_pipeline("en")
    for name in set(nlp.component_names).intersection(() if base else _UNUSED.get(method, ())):
        nlp.remove_pipe(name)
    if method in nlp.component_names:
        raise TriplesError(f"{base} already has {method}; give another --base")
    if relations and any("doc.ents" in nlp.get_pipe_meta(n).assigns for n in nlp.pipe_names):
        config["entity_model"] = None
    pipe: Any = nlp.add_pipe(method, config=config | parse_settings(settings))
    if patterns:
        pipe.add_file(patterns)
        if not pipe.patterns:
            raise TriplesError(
                f"{patterns}: it has no pattern; write one, as {{ORG}} bought {{ORG}}"
            )
        known = {label for labels in nlp.pipe_labels.values() for label in labels}
        if unknown := [
            types[0] for types in pipe.entity_types if known and known.isdisjoint(types)
        ]:
            names = nlp.pipe_labels.get("ner", sorted(known))
            raise TriplesError(
                f"{patterns}: the pipeline finds no {unknown[0]}; use one of {names}"
            )
    if fast_cpu and hasattr(pipe, "optimize"):
        say("Converting to int8")
        pipe.optimize()
    nlp("This shows whether the base gives all that is needed.")
    nlp.meta |= {"name": method, "version": "0.0.0", "description": "", "performance": {}}
    nlp.meta.pop("requirements", None)
    save_pipeline(nlp, output)
    say(f"Saved the pipeline in {output}; load it with spacy.load({str(output)!r})")


def _read_relations(path: Path) -> dict[str, Any]:
    relations = read_json_object(path)
    with located(str(path)):
        read_descriptions(relations)
    return relations
