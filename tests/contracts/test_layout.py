import ast
import configparser
from importlib.util import resolve_name

LEVELS = [
    "errors _compat batching torch_shim",
    "annotation layers decoding runtime devices",
    "formats scoring encoder loading tokenizers chinese extensions",
    "models training extraction openie graph",
    "pipeline cluster viz",
    "factories __init__",
    "cli",
    "__main__",
]
LEVEL = {name: level for level, names in enumerate(LEVELS) for name in names.split()}


def imports(root):
    """Each module's top-level part of the package, with everything that it imports."""
    for path in (root / "spacy_triples").rglob("*.py"):
        parts = path.relative_to(root).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                name = "." * node.level + (node.module or "")
                yield parts[1], resolve_name(name, ".".join(parts[:-1])).split(".")
            elif isinstance(node, ast.Import):
                yield from ((parts[1], alias.name.split(".")) for alias in node.names)


def test_modules_import_only_from_lower_levels(root):
    for own, (package, *inner) in imports(root):
        if package == "spacy_triples" and inner[0] not in (own, "errors"):
            assert LEVEL[inner[0]] < LEVEL[own], f"{own} imports {inner[0]}"


def test_libraries_stay_in_their_folders(root):
    homes = {"openvino": "runtime", "nncf": "runtime", "spacy_transformers": "encoder"}
    for own, (package, *inner) in imports(root):
        assert homes.get(package, own) == own
        assert (
            own != "layers"
            or package in ("torch", "torchcrf", "typing", "collections", "math")
            or inner[0] == own
        )


def test_every_folder_is_in_the_wheel(root):
    setup = configparser.ConfigParser()
    setup.read(root / "setup.cfg")
    folders = {path.parent.relative_to(root) for path in (root / "spacy_triples").rglob("*.py")}
    assert {".".join(folder.parts) for folder in folders} < set(
        setup["options"]["packages"].split()
    )
