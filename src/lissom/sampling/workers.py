"""Run chunks side by side. Small tensor operations share cores badly; whole chunks share well."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from typing import TypeVar

import torch

from lissom.settings.cores import allowance

T = TypeVar("T")
_MOST_WORKERS = 8
"""More than this would only wait for the interpreter, and fill memory."""


def in_order(jobs: Iterable[Callable[[], T]], most_at_once: int) -> Iterator[T]:
    """The results of ``jobs``, each made on one thread, never far ahead of the consumer."""
    if most_at_once == 1:
        yield from (job() for job in jobs)
        return
    with one_thread() as threads:
        workers = min(threads, allowance(), most_at_once, _MOST_WORKERS)
        yield from _in_order(ThreadPoolExecutor(workers), jobs, workers)


def in_processes(jobs: Iterable[Callable[[], T]], workers: int | None) -> Iterator[T]:
    """The same for jobs that hold the interpreter. By default, a process for each core."""
    if (workers := workers or allowance()) == 1:
        return (job() for job in jobs)
    return _in_order(ProcessPoolExecutor(workers, get_context("spawn")), jobs, workers)


def _in_order(pool: Executor, jobs: Iterable[Callable[[], T]], workers: int) -> Iterator[T]:
    waiting = deque[Future[T]]()
    try:
        for job in jobs:
            waiting.append(pool.submit(job))
            if len(waiting) > 2 * workers:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def one_thread() -> Iterator[int]:
    """Each operation on one thread, so that its rounding is the same for any number of cores.

    Threads that start meanwhile take this over. Gives the number that PyTorch had before.
    """
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield threads
    finally:
        torch.set_num_threads(threads)
