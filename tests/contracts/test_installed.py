"""What must hold in a fresh process, from the built wheels, outside the checkout."""

import os
import subprocess
import sys
import zipfile

import pytest

from scripts.corpora import get_corpus
from scripts.package import build_our_wheel, build_pipeline_wheel

NO_NETWORK = """
import os, sys
def forbid(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "urllib.Request"):
        print("network use:", event, arguments, flush=True)
        os._exit(1)
sys.addaudithook(forbid)
"""


@pytest.fixture(scope="module")
def run_installed(root, optimized_path, tmp_path_factory):
    wheels, site, home = (tmp_path_factory.mktemp(name) for name in ("wheels", "site", "home"))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(root)
        build_our_wheel(wheels)
        build_pipeline_wheel(get_corpus("starter"), optimized_path, wheels)
    for wheel in wheels.iterdir():
        zipfile.ZipFile(wheel).extractall(site)

    def run(code):
        # Nothing is inherited that could turn off telemetry, or fill the model cache.
        environment = {"PATH": os.environ["PATH"], "PYTHONPATH": str(site), "HOME": str(home)}
        environment |= {k: v for k, v in os.environ.items() if k.startswith("OPENBLAS")}
        command = [sys.executable, "-c", NO_NETWORK + code]
        done = subprocess.run(command, env=environment, cwd=home, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.replace(str(site), "SITE").splitlines()

    return run


def test_the_pipeline_loads_offline_and_without_pickle(run_installed):
    lines = run_installed("""
import spacy
sys.addaudithook(lambda event, arguments: event == "pickle.find_class" and print(arguments))
nlp = spacy.load("en_epre")
print(*nlp("Ada joined Acme.")._.triples[0])
nlp.create_pipe("ollie")
assert "works_for" in sys.modules["spacy_triples"].render(nlp("Ada joined Acme."))
print(sys.modules["spacy_triples"].__file__)
""")
    assert lines == ["Ada works_for Acme", "SITE/spacy_triples/__init__.py"]


def test_training_and_optimizing_work_and_stay_offline(run_installed, corpus, tiny_encoder):
    arguments = f"train {corpus} --dev {corpus} -o model --encoder {tiny_encoder} --steps 2"
    lines = run_installed(f"""
from importlib.resources import files
from spacy_triples.cli import main
print(files("spacy_triples.configs") / "epre.cfg")
sys.argv[1:] = {arguments.split()}
main()
""")
    assert lines[0] == "SITE/spacy_triples/configs/epre.cfg"
    assert lines[1].startswith("Overall")


def test_factories_are_light_and_every_entry_point_resolves(run_installed):
    lines = run_installed("""
import spacy
from importlib.metadata import distribution
spacy.blank("en")
heavy = ("openvino", "nncf", "spacy_triples.cli", "spacy_triples.encoder", "spacy_triples.formats")
print([name for name in heavy if name in sys.modules])
for entry in distribution("spacy-triples").entry_points:
    kind = entry.group.partition("_")[2]
    if kind == "factories":
        print(spacy.Language.has_factory(entry.name))
    elif kind != "scripts":
        print(spacy.registry.get(kind, entry.name) is entry.load())
""")
    assert lines[0] == "[]"
    assert set(lines[1:]) == {"True"}
