"""Running jobs side by side: in local processes, or on an existing Dask cluster."""

import multiprocessing
import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Protocol

from attnproof.errors import AttnProofError, InputError
from attnproof.experiments.job import (
    Job,
    Result,
    execute,
    read_progress,
    store_result,
    stored_result,
)

CONNECT_SECONDS = 10


class Pending(Protocol):
    def done(self) -> bool: ...
    def result(self) -> Result: ...


Submit = Callable[[Job, Path], Pending]
ShowProgress = Callable[[str, float], None]


def open_executor(scheduler: str | None, workers: int | None) -> AbstractContextManager[Submit]:
    return _local_processes(workers) if scheduler is None else _dask_cluster(scheduler)


def run_jobs(jobs: Sequence[Job], root: Path, submit: Submit, show: ShowProgress) -> list[Result]:
    """The result of every job, in order. Finished ones are read from `root`."""
    results = {i: done for i, job in enumerate(jobs) if (done := stored_result(job, root))}
    pending = {i: submit(job, root) for i, job in enumerate(jobs) if i not in results}
    while True:
        for index in [index for index, future in pending.items() if future.done()]:
            results[index] = pending.pop(index).result()
            # A remote worker need not share this disk.
            if stored_result(jobs[index], root) is None:
                store_result(jobs[index], root, results[index])
        for index, job in enumerate(jobs):
            fraction = 1.0 if index in results else read_progress(job, root)
            show(f"{job.name}, seed {job.seed}", fraction)
        if not pending:
            return [results[index] for index in range(len(jobs))]
        time.sleep(0.1)


def exit_with_parent() -> None:
    """Without this, a killed run would leave its workers training."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _local_processes(workers: int | None) -> Iterator[Submit]:
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), exit_with_parent)
    try:
        yield lambda job, root: pool.submit(execute, job, root)
    except BaseException as error:
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        if isinstance(error, BrokenExecutor):
            raise AttnProofError("a worker was killed. Run the same command to resume.") from None
        raise
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _dask_cluster(address: str) -> Iterator[Submit]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError("--scheduler needs Dask: install attnproof's `cluster` extra") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        try:
            yield lambda job, root: client.submit(execute, job, root, key=str(job.folder(root)))
        except KilledWorker:
            raise AttnProofError(
                "a job lost its worker too many times. Run the same command to resume."
            ) from None
