"""Install a pipeline's wheel."""

import subprocess
import sys

import typer

from .corpora import get_corpus


def main(name: str) -> None:
    """Install it here, and say how to elsewhere."""
    corpus = get_corpus(name)
    (pipeline,) = corpus.wheels.glob(f"{corpus.lang}_{corpus.package}-*.whl")
    (ours,) = corpus.wheels.glob("spacy_triples-*.whl")
    options = ["--quiet", "--no-deps", "--force-reinstall"]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, str(pipeline)], check=True)
    print(f'Installed: spacy.load("{corpus.lang}_{corpus.package}")')
    print(f"To install it elsewhere, copy the two wheels in {corpus.wheels} and run:")
    print(f"  pip install {ours.name} {pipeline.name}")


if __name__ == "__main__":
    typer.run(main)
