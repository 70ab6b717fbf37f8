"""Writing a pipeline's folder without harming what is there."""

import json
import shutil
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Option
lazy from spacy.language import Language

from ..errors import TriplesError
lazy from ..loading import CHECKPOINTS

FolderOption = Annotated[Path, Option("--output", "-o", help="The folder for the pipeline.")]
OverwriteOption = Annotated[
    bool, Option("--overwrite", help="Replace a pipeline that is already in the folder.")
]


def check_apart(output: Path, *others: Path) -> None:
    """Refuse to write over, or into, a command's other files."""
    for other in others:
        if output.resolve().is_relative_to(other.resolve()):
            fate = "replace" if output.resolve() == other.resolve() else "be part of"
            raise TriplesError(f"the output {output} would {fate} {other}; write it somewhere else")


def check_output_folder(folder: Path, *, overwrite: bool) -> None:
    """Refuse, before any long work, a folder whose content would be lost."""
    if folder.exists() and not (
        folder.is_dir() and {p.name for p in folder.iterdir()} <= {CHECKPOINTS}
    ):
        if not ((folder / "config.cfg").is_file() and (folder / "meta.json").is_file()):
            raise TriplesError(f"{folder} exists and is not a pipeline; choose another -o")
        if not overwrite:
            raise TriplesError(f"{folder} holds a pipeline; add --overwrite or choose another -o")


def check_resumable(folder: Path, *, overwrite: bool) -> None:
    """As `check_output_folder`, but leave an unfinished run for training to judge."""
    if not (folder / CHECKPOINTS).exists():
        check_output_folder(folder, overwrite=overwrite)


def save_pipeline(nlp: Language, folder: Path) -> None:
    """Save whole, then move in. Files in the folder that are not the pipeline's stay."""
    # `spacy package` would add an upper bound, but later releases load what earlier ones saved.
    nlp.meta.setdefault(
        "requirements", [f"spacy-triples>={version('spacy-triples')}", "spacy-transformers"]
    )
    folder.mkdir(parents=True, exist_ok=True)
    for interrupted in folder.glob(".saving-*"):
        shutil.rmtree(interrupted)
    earlier = folder / "meta.json"
    replaced = json.loads(earlier.read_bytes()).get("components", []) if earlier.exists() else []
    with TemporaryDirectory(dir=folder, prefix=".saving-") as temporary:
        nlp.to_disk(temporary)
        for part in Path(temporary).iterdir():
            if (folder / part.name).is_dir():
                shutil.rmtree(folder / part.name)
            part.replace(folder / part.name)
    for part in folder.iterdir():
        if part.name in replaced and part.name not in nlp.component_names and part.is_dir():
            shutil.rmtree(part)
