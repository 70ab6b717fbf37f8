"""Download or copy a corpus. `spacy project assets` would accept a file with a wrong checksum."""

import hashlib
import shutil
import sys
from pathlib import Path
from urllib.request import urlopen

import typer

from .corpora import Corpus, get_corpus

UPSTREAM = "upstream"


def fetch(corpus: Corpus, source: str) -> None:
    """Put the corpus's files in place. One that is there and verifies is not fetched again."""
    for part, file in corpus.files.items():
        target = corpus.raw(part)
        if corpus.folder:
            shutil.rmtree(target, ignore_errors=True)
            shutil.copytree(Path(corpus.folder, file["name"]), target)
        elif not (target.exists() and _checksum(target.read_bytes()) == file["sha256"]):
            origin, content = _get(corpus, file["name"], source)
            if _checksum(content) != file["sha256"]:
                sys.exit(f"Error: {origin} has the wrong checksum; get it as it is at {corpus.url}")
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)
        print(f"{target} is ready")


def _get(corpus: Corpus, name: str, source: str) -> tuple[str, bytes]:
    if source == UPSTREAM:
        url = f"{corpus.url}/{name}"
    else:
        # The corpus's own folder, or one that has a folder for each corpus.
        folder = Path(source).expanduser()
        own = folder / (corpus.like or corpus.name)
        folder = own if own.is_dir() else folder
        url = (folder / name).resolve().as_uri()
    try:
        with urlopen(url, timeout=60) as response:
            return url, response.read()
    except OSError as error:
        sys.exit(f"Error: cannot get {url} ({error}); set --vars.source to a folder with {name}")


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def main(corpus: str, source: str) -> None:
    """Fetch CORPUS from a folder, or from "upstream"."""
    fetch(get_corpus(corpus), source)


if __name__ == "__main__":
    typer.run(main)
