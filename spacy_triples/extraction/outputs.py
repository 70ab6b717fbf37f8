"""Where results go, and the journal that lets an interrupted run go on."""

import hashlib
import json
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Literal, Protocol

from ..annotation.records import Record
from ..formats.files import replacing
from ..formats.jsonl import format_record
from ..formats.parquet import write_parquet

type PartFormat = Literal["jsonl", "parquet"]

_PART = re.compile(r"part-(\d{6,})\.(jsonl|parquet)")


class Output(Protocol):
    """Takes batches of results. A position says how far it has been written.

    journal: Where to note its progress; None if it cannot be resumed.
    """

    journal: Path | None

    def read(self, start: int, end: int) -> bytes: ...

    def start_at(self, position: int) -> None: ...

    def write(self, records: list[Record]) -> int: ...


class Stream:
    """Standard output, or a path that is no plain file, such as a pipe."""

    journal: Path | None = None

    def __init__(self, path: Path | None) -> None:
        self._path = path

    def read(self, start: int, end: int) -> bytes:
        return b""

    def start_at(self, position: int) -> None:
        self._stream = self._path.open("wb") if self._path else sys.stdout.buffer

    def write(self, records: list[Record]) -> int:
        self._stream.writelines(map(format_record, records))
        self._stream.flush()
        return 0


class OneFile:
    """A JSONL file. Its position is its size."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.journal: Path | None = path.with_name(f".{path.name}.unfinished")

    def read(self, start: int, end: int) -> bytes:
        with self._path.open("rb") as file:
            file.seek(start)
            return file.read(end - start)

    def start_at(self, position: int) -> None:
        with self._path.open("ab") as file:
            file.truncate(position)

    def write(self, records: list[Record]) -> int:
        with self._path.open("ab") as file:
            file.writelines(map(format_record, records))
            return file.tell()


class Parts:
    """A folder with a file per batch. Its position is their number."""

    def __init__(self, folder: Path, format: PartFormat) -> None:
        self._folder, self._format, self._count = folder, format, 0
        self.journal: Path | None = folder / ".unfinished"

    def read(self, start: int, end: int) -> bytes:
        return self._path(start).read_bytes()

    def start_at(self, position: int) -> None:
        self._count = position
        for file in self._folder.iterdir():
            if (match := _PART.fullmatch(file.name)) and int(match[1]) >= position:
                file.unlink()

    def write(self, records: list[Record]) -> int:
        with replacing(self._path(self._count)) as partial:
            if self._format == "parquet":
                write_parquet(records, partial)
            else:
                partial.write_bytes(b"".join(map(format_record, records)))
        self._count += 1
        return self._count

    def _path(self, number: int) -> Path:
        return self._folder / f"part-{number:06}.{self._format}"


class Writer:
    """Writes batches, and notes for each the position after it and a digest of input and output.

    identity: Of the pipeline and its settings. It goes into each digest.
    kept: How many records of an earlier run stand.
    """

    def __init__(self, output: Output, identity: str) -> None:
        self._output, self._identity = output, identity
        self._position = self.kept = 0

    def resume(self, batches: Iterable[list[Record]]) -> Iterator[list[Record]]:
        """Keep what was written for the same input, drop the rest, and give what is left to do."""
        unread, journal = iter(batches), self._output.journal
        # An input that is broken from its first line must not cost the user an earlier output.
        batch = next(unread, None)
        size = 0
        for line in self._notes():
            digest, after = json.loads(line)
            if batch is None or digest != self._digest(batch, after):
                break
            self._position, size, self.kept = after, size + len(line), self.kept + len(batch)
            batch = next(unread, None)
        if journal:
            journal.parent.mkdir(parents=True, exist_ok=True)
            with journal.open("ab") as file:
                file.truncate(size)
        self._output.start_at(self._position)
        return chain([] if batch is None else [batch], unread)

    def write(self, batch: list[Record], results: list[Record]) -> None:
        """Add the results of the next batch."""
        position = self._output.write(results)
        if journal := self._output.journal:
            with journal.open("ab") as file:
                file.write(json.dumps([self._digest(batch, position), position]).encode() + b"\n")
        self._position = position

    def finish(self) -> None:
        """Mark the output as whole."""
        if journal := self._output.journal:
            journal.unlink()

    def _notes(self) -> Iterator[bytes]:
        if journal := self._output.journal:
            with suppress(FileNotFoundError), journal.open("rb") as file:
                yield from (line for line in file if line.endswith(b"]\n"))

    def _digest(self, batch: list[Record], end: int) -> str:
        digest = hashlib.blake2b(json.dumps([self._identity, batch]).encode(), digest_size=16)
        with suppress(FileNotFoundError):
            digest.update(self._output.read(self._position, end))
        return digest.hexdigest()
