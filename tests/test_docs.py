"""The examples in the manual run, with the tiny pipeline standing in for en_epre."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from typer.testing import CliRunner

from spacy_triples import record_to_doc
from spacy_triples.formats.annotations import write_docs
from spacy_triples.formats.markup import read_markup

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    """The language, file name and content of each."""
    return re.findall(r"(?ms)^```(\w+) ?(\S*)\n(.*?)^```", page.read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def stand_in_parser(tmp_path_factory):
    nlp, folder = spacy.blank("en"), tmp_path_factory.mktemp("parser")
    nlp.add_pipe("attribute_ruler").add([[{}]], {"TAG": "NN", "POS": "NOUN", "DEP": "dep"})
    names = [{"label": "PERSON", "pattern": "Ada"}, {"label": "ORG", "pattern": "Acme"}]
    nlp.add_pipe("entity_ruler", "ner").add_patterns(names)
    nlp.to_disk(folder)
    return folder


@pytest.fixture
def workspace(optimized_path, stand_in_parser, gold, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(spacy.util, "is_package", lambda name: False)
    Path("en_epre").symlink_to(optimized_path)
    Path("en_core_web_sm").symlink_to(stand_in_parser)
    for folder in ("configs", "assets"):
        Path(folder).symlink_to(ROOT / folder)
    Path("article.txt").write_text("Ada joined Acme.")
    for name in ("annotations.jsonl", "train.spacy", "dev.spacy"):
        write_docs([doc for doc in gold if doc._.triples], Path(name))


@pytest.fixture
def shell(cli, tiny_encoder, models):
    """Runs a command as printed, but on a tiny encoder, offline, and installing into `site`."""

    def run(words):
        match words:
            case ["spacy-triples", command, *rest]:
                if command in ("train", "distill"):
                    rest += ["--steps", 2] + ["--encoder", tiny_encoder] * ("--base" not in rest)
                elif "zero_shot_relations" in rest:
                    rest += [f"--set=model={models['nli']}", f"--set=entity_model={models['ner']}"]
                elif "answer_reader" in rest:
                    rest += [f"--set=model={models['qa']}"]
                # The int8 step is slow, and has tests of its own.
                rest += ["--no-optimize"] * (command in ("train", "distill", "assemble"))
                code, _, err = cli(command, *rest)
                assert code == 0, err
            case ["python", "-m", "spacy", command, *rest]:
                if command == "train":
                    rest += ["--components.transformer.model.name", tiny_encoder]
                    rest += ["--training.max_steps=2"]
                result = CliRunner().invoke(spacy.cli.app, [command, *rest])
                assert result.exit_code == 0, result.output
            case ["python", "-m", "pip", "wheel", *_]:
                subprocess.run([sys.executable, *words[1:], "--no-build-isolation"], check=True)
            case ["python", "-m", "pip", "install", wheel]:
                subprocess.run([sys.executable, *words[1:], "--no-deps", "-t", "site"], check=True)
                name = Path(wheel).name.partition("-")[0]
                assert (
                    "epre"
                    in spacy.util.load_model_from_init_py(
                        Path("site", name, "__init__.py")
                    ).pipe_names
                )
            case _:
                subprocess.run(words, check=True)

    return run


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if any(block[0] in ("python", "sh") for block in blocks(page))],
    ids=lambda page: page.name,
)
def test_examples_run_in_turn(page, workspace, shell):
    names = {}
    for language, file, content in blocks(page):
        if file:
            Path(file).write_text(content, encoding="utf-8")
        elif language == "python":
            exec(content, names)
        elif language == "sh":
            for line in content.splitlines():
                shell(shlex.split(line, comments=True))


def test_data_examples(blank):
    records = []
    for language, file, content in (block for page in PAGES for block in blocks(page)):
        if language == "json" and not file:
            records.append(json.loads(content))
        elif language == "triples":
            records += [record for _, record in read_markup(content.splitlines(), "docs")]
    assert [len(record_to_doc(blank, record)._.triples) for record in records] == [
        len(record["triples"]) for record in records
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([\w/]+\.md)?(?:#([\w-]+))?\)", page.read_text(encoding="utf-8"))
    for file, anchor in links:
        text = (page.parent / file if file else page).read_text(encoding="utf-8")
        titles = re.findall(r"(?m)^#+ (.*)", text)
        assert anchor in [
            "",
            *(re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles),
        ]
