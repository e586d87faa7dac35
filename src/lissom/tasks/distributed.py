"""Run a batch's jobs on Dask workers, each job on one thread."""

import ctypes
import gc
import logging
import platform
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from itertools import islice

from lissom.runs.summary import Outcome
from lissom.settings.errors import LissomError, first_line, needs_extra
from lissom.settings.progress import log

with needs_extra("cluster", "working on a cluster"):
    from distributed import Client, LocalCluster, as_completed

_IN_FLIGHT = 4096
_TRIM_THRESHOLD, _MMAP_THRESHOLD = (-1, 2**27), (-3, 2**25)
_LOOPBACK = "127.0.0.1"


def local_cluster(workers: int) -> LocalCluster:
    """Processes of one thread each. Nothing in it listens beyond this machine."""
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host=_LOOPBACK,
        dashboard_address=f"{_LOOPBACK}:0",
        scheduler_kwargs={"dashboard": False},
        memory_limit=None,
        silence_logs=logging.ERROR,
    )


def on_workers(
    jobs: Sequence[Callable[[], Outcome]],
    labels: Sequence[str],
    workers: int | None,
    scheduler: str | None,
) -> Iterator[tuple[int, Outcome]]:
    """The place and outcome of each job, as it ends. Its notes are logged here."""
    with ExitStack() as stack:
        try:
            address = scheduler or stack.enter_context(local_cluster(min(workers or 1, len(jobs))))
            client = stack.enter_context(Client(address, set_as_default=False, timeout=15))
        except (OSError, ValueError) as error:
            raise LissomError(
                f"{scheduler or 'the cluster'}: cannot be reached ({first_line(error)}); check it"
            ) from error
        if not client.nthreads():
            log.info("%s: waiting for its first worker", address)
        waiting, running, places = iter(enumerate(jobs)), as_completed(loop=client.loop), {}

        def submit(count: int) -> None:
            for place, job in islice(waiting, count):
                running.add(future := client.submit(_work, job, pure=False, priority=-place))
                places[future.key] = place

        submit(_IN_FLIGHT)
        for future in running:
            place = places.pop(future.key)
            try:
                outcome, notes = future.result()
            except Exception as error:  # as when the job killed each worker that it was tried on
                outcome = Outcome(
                    "failed", f"{labels[place]}: {type(error).__name__}: {first_line(error)}"
                )
                notes = []
            for level, note in notes:
                log.log(level, "%s", note)
            future.release()
            submit(1)
            yield place, outcome


def _work(job: Callable[[], Outcome]) -> tuple[Outcome, list[tuple[int, str]]]:
    import torch

    torch.set_num_threads(1)
    if not gc.get_freeze_count():  # else each collection searches all of PyTorch again
        gc.freeze()
    if platform.libc_ver()[0] == "glibc":
        # Dask has freed memory returned to the system at once. Faulting it in again for each
        # layer of a network would double the time.
        for option in (_TRIM_THRESHOLD, _MMAP_THRESHOLD):
            ctypes.CDLL(None).mallopt(*option)
    notes, thread = list[tuple[int, str]](), threading.get_ident()

    def collect(record: logging.LogRecord) -> bool:
        if record.thread == thread:
            notes.append((record.levelno, record.getMessage()))
        return record.thread != thread

    log.setLevel(logging.INFO)
    log.addFilter(collect)
    try:
        return job(), notes
    finally:
        log.removeFilter(collect)
