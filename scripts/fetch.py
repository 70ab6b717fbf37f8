"""Download or copy a corpus. `spacy project assets` would accept a file with a wrong checksum."""

import hashlib
import shutil
import sys
from pathlib import Path
from urllib.request import urlopen

import typer

from .corpora import Corpus, get_corpus

UPSTREAM = "upstream"
_MANY_FILES = Path("assets/temporal/files.sha256")


def fetch(corpus: Corpus, source: str) -> None:
    """Put the corpus's files in place. One that is there and verifies is not fetched again."""
    local = None if source == UPSTREAM else Path(source).expanduser().resolve()
    for part, file in corpus.files.items():
        name, target = file["name"], corpus.raw(part)
        if corpus.folder:
            shutil.rmtree(target, ignore_errors=True)
            shutil.copytree(Path(corpus.folder, name), target)
        else:
            # The corpus's own folder, or one that has a folder for each corpus.
            own = local and local / (corpus.like or corpus.name)
            folder = own if own and own.is_dir() else local
            _get(target, file["sha256"], f"{corpus.url}/{name}", folder and folder / name)
        print(f"{target} is ready")
    for line in _MANY_FILES.read_text(encoding="utf-8").splitlines() if corpus.folders else ():
        checksum, path = line.split()
        inner, _, name = path.rpartition("/")
        if inner in corpus.folders:
            upstream = f"{corpus.addresses[inner]}/{name}"
            _get(corpus.fetched / path, checksum, upstream, local and local / path)


def _get(target: Path, checksum: str, upstream: str, local: Path | None) -> None:
    if target.exists() and _checksum(target.read_bytes()) == checksum:
        return
    url = local.as_uri() if local else upstream
    try:
        with urlopen(url, timeout=60) as response:
            content = response.read()
    except OSError as error:
        sys.exit(f"Error: cannot get {url} ({error}); set --vars.source to a folder with the files")
    if _checksum(content) != checksum:
        sys.exit(f"Error: {url} has the wrong checksum; get it as it is at {upstream}")
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(content)


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def main(corpus: str, source: str) -> None:
    """Fetch CORPUS from a folder, or from "upstream"."""
    fetch(get_corpus(corpus), source)


if __name__ == "__main__":
    typer.run(main)
