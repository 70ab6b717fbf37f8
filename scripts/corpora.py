"""The corpora in assets/corpora.toml, and where the workflow keeps their files."""

import sys
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Corpus:
    """One table of assets/corpora.toml. It has a `url`, `addresses`, or a `folder` in this project.

    parts, folders, addresses: For a corpus of many files: what each part reads, which folders to
        fetch, and where each of those is.
    documents: The ids of the training documents that make another part instead.
    like: The corpus whose entries it has where it gives none of its own.
    method: The name of its config.
    dev_sample, test_sample: With no such file, so many training texts are drawn as that set.
    train_holds_test: The training file is the whole corpus, so the test texts are taken out.
    """

    name: str
    package: str
    credit: str
    files: dict[str, dict[str, str]] = field(default_factory=dict)
    parts: dict[str, list[str]] = field(default_factory=dict)
    folders: list[str] = field(default_factory=list)
    addresses: dict[str, str] = field(default_factory=dict)
    documents: dict[str, list[str]] = field(default_factory=dict)
    overrides: dict[str, Any] = field(default_factory=dict)
    like: str = ""
    lang: str = "en"
    method: str = "epre"
    dev_sample: int = 0
    test_sample: int = 0
    train_holds_test: bool = False
    url: str = ""
    folder: str = ""
    license: str = "Subject to the terms of the training corpus and the encoder"

    @property
    def fetched(self) -> Path:
        """The folder of its files as they came."""
        return Path("corpus", self.name, "raw")

    def raw(self, part: str) -> Path:
        """A part ("train", "dev" or "test") as it was fetched."""
        return self.fetched / self.files[part]["name"]

    def converted(self, part: str) -> Path:
        """A part as a DocBin."""
        return Path("corpus", self.name, f"{part}.spacy")

    @property
    def config(self) -> Path:
        """What it is trained with."""
        return Path("configs", f"{self.method}.cfg")

    @property
    def training(self) -> Path:
        """The folder of its checkpoints and its optimized pipeline."""
        return Path("training", self.name)

    @property
    def wheels(self) -> Path:
        """The folder of its pipeline's wheel and ours."""
        return Path("packages", self.name)


def get_corpus(name: str) -> Corpus:
    """Look a corpus up, or exit saying which there are."""
    corpora = tomllib.loads(Path("assets/corpora.toml").read_text(encoding="utf-8"))
    if name not in corpora:
        sys.exit(f"Error: there is no corpus {name!r}; choose from {', '.join(corpora)}")
    own = corpora[name]
    return Corpus(name, **corpora.get(own.get("like"), {}) | own)
