"""Runs a function over a stream in spawned processes, and keeps the stream's order."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any

import psutil

from aes_offline.errors import AesError

_WORKER_BYTES = 700 * 2**20
_QUEUED_PER_WORKER = 8

_work: Callable[[Any], Any] | None = None


def affordable_jobs() -> int:
    """One for each core that this process may use, as far as free memory goes."""
    process, cores = psutil.Process(), psutil.cpu_count(logical=False) or 1
    if hasattr(process, "cpu_affinity"):  # not on macOS
        cores = min(cores, len(process.cpu_affinity()))
    return max(1, min(cores, psutil.virtual_memory().available // _WORKER_BYTES))


def in_workers[Item, Result](
    load: Callable[[], Callable[[Item], Result]], items: Iterable[Item], jobs: int, *, gently: bool = False
) -> Generator[Result]:
    """Each worker calls `load` once, for the function that it then applies to items."""
    # On Linux this gives the workers huge pages, which speeds the large products by a twentieth.
    os.environ.setdefault("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1")
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start, (gently,))
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(_apply, load, item))
            while pending and (pending[0].done() or len(pending) >= jobs * _QUEUED_PER_WORKER):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenProcessPool as error:
        raise AesError(
            "A worker stopped, perhaps for lack of memory. Run the same command again, with --jobs 1 if it "
            "happens twice; the results so far are kept."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start(gently: bool) -> None:
    if gently:
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 19))
    # Ctrl-C is the parent's to handle; and if the parent is killed, its workers must not linger.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _apply[Item, Result](load: Callable[[], Callable[[Item], Result]], item: Item) -> Result:
    global _work
    if not _work:
        # What loading makes lives as long as the worker, so the collector need never walk it.
        gc.disable()
        _work = load()
        gc.freeze()
        gc.enable()
    return _work(item)
