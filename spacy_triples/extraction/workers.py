"""Handing batches to other processes, and taking their results back in order."""

import os
import threading
import zlib
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from multiprocessing import get_context, parent_process
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

import torch
from spacy.language import Language

from .._compat import import_optional
from ..annotation.records import Record
from ..errors import TriplesError
from ..loading import load_pipeline
from .records import extract_records

# spaCy's memory zones belong to a whole vocabulary, so a process runs one batch at a time.
_running = threading.Lock()


@dataclass(frozen=True, slots=True)
class Extractor:
    """What a process needs to load a pipeline, which it does once.

    run: Keeps a long-lived worker from reusing a pipeline whose files may have changed since.
    """

    model: str
    gpu_id: int = -1
    threshold: float | None = None
    run: str = field(default_factory=lambda: uuid4().hex)

    def __call__(self, records: Iterable[Record]) -> list[Record]:
        with _running:
            return list(extract_records(_load(self), records))

    @property
    def nlp(self) -> Language:
        """Its pipeline, in this process."""
        return _load(self)

    def identify(self) -> str:
        """A string that changes when the results would."""
        return f"{_checksum(self)} {self.threshold}"


@lru_cache(maxsize=2)
def _checksum(extractor: Extractor) -> int:
    """Of the pipeline's files, which like the pipeline itself are read once in a run."""
    with _running:
        folder: Any = _load(extractor).path
    checksum = 0
    for file in sorted(Path(folder).glob("*/*")) + sorted(Path(folder).glob("*.cfg")):
        checksum = zlib.crc32(file.read_bytes() if file.is_file() else b"", checksum)
    return checksum


@lru_cache(maxsize=2)
def _load(extractor: Extractor) -> Language:
    return load_pipeline(extractor.model, extractor.gpu_id, extractor.threshold)


class _Here(Executor):
    def submit(self, fn: Any, /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(fn(*args, **kwargs))
        return future


class Workers(NamedTuple):
    """Where batches run, and how many may wait there."""

    executor: Executor
    backlog: int

    def map(
        self, extractor: Extractor, batches: Iterable[list[Record]]
    ) -> Iterator[tuple[list[Record], list[Record]]]:
        """Each batch with its results. If reading fails, all earlier results come first."""
        waiting: deque[tuple[list[Record], Future[list[Record]]]] = deque()
        unread, failure = iter(batches), None
        while True:
            try:
                batch = next(unread, None)
            except (TriplesError, OSError) as error:
                batch, failure = None, error
            if batch is not None:
                waiting.append((batch, self.executor.submit(extractor, batch)))
            while len(waiting) > (0 if batch is None else self.backlog):
                earliest, future = waiting.popleft()
                yield earliest, future.result()
            if failure:
                raise failure
            if batch is None:
                return


@contextmanager
def local_workers(count: int) -> Iterator[Workers]:
    """This process, or several that share the cores."""
    if count == 1:
        yield Workers(_Here(), 0)
        return
    threads = max(torch.get_num_threads() // count, 1)
    # A fork of a process that has used torch's threads can hang.
    pool = ProcessPoolExecutor(count, get_context("spawn"), _start_worker, (threads,))
    try:
        yield Workers(pool, 2 * count)
    except BrokenExecutor:
        raise TriplesError(
            "a worker died, perhaps for lack of memory; run the command again, with fewer --workers"
        ) from None
    finally:
        pool.terminate_workers()


def _start_worker(threads: int) -> None:
    torch.set_num_threads(threads)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def dask_workers(address: str) -> Iterator[Workers]:
    """The workers of a Dask scheduler, which gives the batches of a dead one to the others."""
    distributed = import_optional("distributed", extra="dask", purpose="--scheduler")
    try:
        client = distributed.Client(address)
    except (OSError, ValueError) as error:
        raise TriplesError(f"no Dask scheduler answers at {address} ({error})") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=60)
            yield Workers(client.get_executor(pure=False), 3 * sum(client.nthreads().values()))
        except (TimeoutError, distributed.KilledWorker) as error:
            raise TriplesError(f"the cluster at {address} cannot do the work: {error}") from None
