"""Optional dependencies, with the command that installs each."""

from importlib import import_module
from types import ModuleType

from .errors import TriplesError


def install_hint(extra: str) -> str:
    """How to add one of our extras to an existing installation."""
    return f'install the "{extra}" extra: pip install "spacy-triples[{extra}]"'


def import_optional(module: str, *, extra: str, purpose: str) -> ModuleType:
    """Import a module that comes with one of our extras."""
    try:
        return import_module(module)
    except ImportError:
        raise TriplesError(f"{purpose} needs {module}; {install_hint(extra)}") from None
