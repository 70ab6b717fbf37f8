"""Writing a pipeline's folder without harming what is there."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from spacy.language import Language
from typer import Option

from ..errors import TriplesError

FolderOption = Annotated[Path, Option("--output", "-o", help="The folder for the pipeline.")]
OverwriteOption = Annotated[
    bool, Option("--overwrite", help="Replace a pipeline that is already in the folder.")
]


def check_output_folder(folder: Path, *, overwrite: bool) -> None:
    """Refuse, before any long work, a folder whose content would be lost."""
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        if not ((folder / "config.cfg").is_file() and (folder / "meta.json").is_file()):
            raise TriplesError(f"{folder} exists and is not a pipeline; choose another -o")
        if not overwrite:
            raise TriplesError(f"{folder} holds a pipeline; add --overwrite or choose another -o")
    folder.mkdir(parents=True, exist_ok=True)


def save_pipeline(nlp: Language, folder: Path) -> None:
    """Save whole, then move in. Files in the folder that are not the pipeline's stay."""
    with TemporaryDirectory(dir=folder, prefix=".saving-") as temporary:
        nlp.to_disk(temporary)
        for part in Path(temporary).iterdir():
            if (folder / part.name).is_dir():
                shutil.rmtree(folder / part.name)
            part.replace(folder / part.name)
