"""The examples in the manual run, with the tiny pipeline standing in for en_epre."""

import json
import re
import shlex
from pathlib import Path

import pytest
import spacy
from typer.testing import CliRunner

from spacy_triples import record_to_doc
from spacy_triples.formats.annotations import write_docs
from spacy_triples.formats.markup import read_markup

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"))


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture
def workspace(optimized_path, gold, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(spacy.util, "is_package", lambda name: False)
    Path("en_epre").symlink_to(optimized_path)
    Path("configs").symlink_to(ROOT / "configs")
    Path("article.txt").write_text("Ada joined Acme.")
    for name in ("annotations.jsonl", "train.spacy", "dev.spacy"):
        write_docs([doc for doc in gold if doc._.triples], Path(name))


@pages_with("python")
def test_python_examples(page, workspace):
    names = {}
    exec("\n".join(blocks(page, "python")), names)
    assert "epre" in names["nlp"].pipe_names


@pages_with("sh")
def test_shell_examples(page, workspace, cli, tiny_encoder):
    for line in "".join(blocks(page, "sh")).splitlines():
        words = shlex.split(line, comments=True)
        if words[0] == "spacy-triples":
            small = ["--encoder", tiny_encoder, "--steps", 2] if words[1] == "train" else []
            code, _, err = cli(*words[1:], *small)
            assert code == 0, err
        else:
            assert words[:4] == ["python", "-m", "spacy", "train"]
            small = ["--components.transformer.model.name", tiny_encoder, "--training.max_steps=2"]
            result = CliRunner().invoke(spacy.cli.app, [*words[3:], *small])
            assert result.exit_code == 0, result.output


def test_data_examples(blank):
    records = [json.loads(block) for page in PAGES for block in blocks(page, "json")]
    for block in (block for page in PAGES for block in blocks(page, "triples")):
        records += [record for _, record in read_markup(block.splitlines(), "docs")]
    assert [len(record_to_doc(blank, record)._.triples) for record in records] == [
        len(record["triples"]) for record in records
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\(([\w/]+\.md)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists()
