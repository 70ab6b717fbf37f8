"""The options that `train` and `distill` share."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from ..errors import TriplesError

EncoderOption = Annotated[
    str | None, Option(help="A model on huggingface.co or a folder, instead of the default one.")
]
StepsOption = Annotated[
    int | None, Option(min=1, help="The most batches to train on; else from the size of the data.")
]
SettingsOption = Annotated[
    list[str] | None,
    Option("--set", metavar="NAME=VALUE", help="A setting of the config. May be repeated."),
]
SeedOption = Annotated[int, Option(min=0, max=2**32 - 1, help="The random seed.")]
OptimizeOption = Annotated[
    bool, Option("--optimize/--no-optimize", help="End with the optimize command.")
]


def parse_settings(settings: list[str] | None) -> dict[str, Any]:
    """The values of `--set`, by their dotted names."""
    return dict(map(_parse_setting, settings or ()))


def parse_auxiliary(corpora: list[str] | None) -> dict[str, Any]:
    """The values of `--auxiliary`, as settings."""
    settings = {}
    for task, _, file in (corpus.partition("=") for corpus in corpora or ()):
        if task not in ("similarity", "entailment", "ner") or f"paths.{task}" in settings:
            raise TriplesError(
                f"--auxiliary {task}: give similarity=FILE, entailment=FILE or ner=FILE, each once"
            )
        if not Path(file).is_file():
            raise TriplesError(f"--auxiliary {task}: there is no file {file!r}")
        settings[f"paths.{task}"] = file
    return settings


def _parse_setting(setting: str) -> tuple[str, Any]:
    name, equals, value = setting.partition("=")
    if not equals:
        raise TriplesError(f"--set {setting}: write it as NAME=VALUE, such as training.dropout=0.2")
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value
