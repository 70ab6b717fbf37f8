"""Finding input files, decoding them, and replacing output files safely."""

import io
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import Report, TriplesError

STANDARD_STREAM = Path("-")
# The second starts the lock file of a workbook that is open.
_HIDDEN = (".", "~$")


def list_files(
    path: Path,
    suffixes: Collection[str],
    report: Report,
    *,
    is_companion: Callable[[Path], bool] = lambda file: False,
) -> list[Path]:
    """A file itself, or the files under a folder that have one of the suffixes, sorted.

    is_companion: Whether a file of another type is read along with one of these.
    """
    if not path.is_dir():
        if path != STANDARD_STREAM and not path.exists():
            raise TriplesError(f"{path}: no such file or folder")
        return [path]
    files = []
    for file in sorted(path.rglob("*")):
        if not file.is_file() or any(p.startswith(_HIDDEN) for p in file.relative_to(path).parts):
            continue
        if file.suffix.lower() in suffixes:
            files.append(file)
        elif not is_companion(file):
            report.place = str(file)
            report.note("skipped files of other types")
    if not files:
        raise TriplesError(f"{path}: the folder has no {', '.join(suffixes)} file")
    return files


def first_bytes(path: Path) -> bytes:
    """The start of a file, or nothing for a pipe, which can be read only once."""
    if not path.is_file():
        return b""
    with path.open("rb") as file:
        return file.read(4096)


def name_of(path: Path) -> str:
    """What to call a file in a message."""
    return "standard input" if path == STANDARD_STREAM else str(path)


def read_lines(path: Path) -> Iterator[str]:
    """The lines of a UTF-8 file or of standard input, with their ends as they are."""
    binary = sys.stdin.buffer if path == STANDARD_STREAM else path.open("rb")
    # Bad bytes pass the decoder so that the line they are on can be named.
    with io.TextIOWrapper(binary, "utf-8-sig", "surrogateescape", newline="") as lines:
        for number, line in enumerate(lines, start=1):
            if not is_encodable(line):
                raise TriplesError(
                    f"{name_of(path)}, line {number}: this is not UTF-8 text; "
                    f"save the file with the encoding UTF-8"
                )
            yield line


def is_encodable(text: str) -> bool:
    """Whether a string is free of lone surrogates, which neither spaCy nor UTF-8 can hold."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` only if all goes well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
