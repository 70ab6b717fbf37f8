"""Build a pipeline's wheel and ours, in one folder."""

import json
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import typer
from spacy.cli.package import package
from spacy.util import load_config

from .corpora import Corpus, get_corpus

_OUR_FILES = ("spacy_triples", "configs", "setup.cfg", "pyproject.toml", "README.md", "LICENSE")


def build_wheel(project: Path, wheels: Path) -> None:
    """Build with the setuptools that is installed, so that no index is needed."""
    options = ["--quiet", "--no-deps", "--no-build-isolation", "--wheel-dir", str(wheels)]
    subprocess.run([sys.executable, "-m", "pip", "wheel", *options, str(project)], check=True)


def build_our_wheel(wheels: Path) -> None:
    """Build from a copy: setuptools would reuse stale files in the checkout's build folder."""
    with TemporaryDirectory() as temporary:
        for name in _OUR_FILES:
            Path(name).copy_into(temporary)
        build_wheel(Path(temporary), wheels)


def build_pipeline_wheel(corpus: Corpus, pipeline: Path, wheels: Path) -> None:
    """Run `spacy package` with the corpus's name, credit and licence."""
    encoder = load_config(pipeline / "config.cfg")["components"]["transformer"]["model"]["name"]
    ours = version("spacy-triples")
    meta = json.loads((pipeline / "meta.json").read_text(encoding="utf-8")) | {
        "name": corpus.package,
        "version": ours,
        "description": f"Triples by {corpus.method}: {encoder} trained on {corpus.credit}.",
        "license": corpus.license,
        "sources": [{"name": corpus.credit}, {"name": encoder}],
    }
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (folder / "meta.json").write_text(json.dumps(meta), encoding="utf-8")
        package(pipeline, folder, meta_path=folder / "meta.json", create_sdist=False)
        build_wheel(next(path for path in folder.iterdir() if path.is_dir()), wheels)


def main(name: str) -> None:
    """Fill packages/NAME."""
    corpus = get_corpus(name)
    for old in corpus.wheels.glob("*.whl"):
        old.unlink()
    build_our_wheel(corpus.wheels)
    build_pipeline_wheel(corpus, corpus.training / "optimized", corpus.wheels)


if __name__ == "__main__":
    typer.run(main)
