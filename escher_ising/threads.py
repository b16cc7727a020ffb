"""Spreading array work over the cores.

NumPy's element-wise loops use one core, but they release the interpreter lock, so threads can
run them side by side. That only pays while BLAS starts no threads of its own, which takes
threadpoolctl (the `fast` extra). Without it everything runs in the calling thread.
"""

import functools
import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from itertools import chain, islice, pairwise
from typing import Any

_at_work: set[ThreadPoolExecutor] = set()
_holding = threading.Lock()  # BLAS has one limit for all threads, which only its setter can undo
_before_holding: dict[int, int] = {}  # that thread, and the limit that it found


def _blas() -> Any:
    """The BLAS libraries in use: NumPy's, and SciPy's own once its linear algebra is imported."""
    return _find_blas(with_scipy="scipy.linalg" in sys.modules)


@functools.cache
def _find_blas(with_scipy: bool) -> Any:
    """The search takes a millisecond, which is longer than many a map, so its result is kept.

    It holds the system's loader, and would deadlock with a thread of ours that is importing.
    """
    try:
        from threadpoolctl import ThreadpoolController
    except ImportError:
        return None
    return ThreadpoolController().select(user_api="blas")


def thread_count() -> int:
    """As many threads as BLAS may use: OMP_NUM_THREADS sets it, and nested work gets one."""
    if _at_work or (blas := _blas()) is None:
        return 1
    if _holding.locked():
        return _before_holding.get(threading.get_ident(), 1)
    counts = [library["num_threads"] for library in blas.info()]
    return min(counts) if counts else os.cpu_count() or 1


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """For work of many small products. `threaded_map` keeps all its threads within it.

    BLAS's threads spin while they wait for one another, which on a busy machine takes far longer
    than such a product.
    """
    if (threads := thread_count()) == 1 or not _holding.acquire(blocking=False):
        yield
        return
    try:
        _before_holding[threading.get_ident()] = threads
        with _blas().limit(limits=1):
            yield
    finally:
        _before_holding.clear()
        _holding.release()


def threaded_map[T, R](
    function: Callable[[T], R], items: Iterable[T], threads: int | None = None
) -> Iterator[R]:
    """`map` on several cores. Results come in order, and few are held at a time."""
    threads = min(threads, thread_count()) if threads else thread_count()
    rest = iter(items)
    first = list(islice(rest, 2)) if threads > 1 else []
    if len(first) < 2:  # a lone item is better served by BLAS's own threads
        yield from map(function, chain(first, rest))
        return
    with _pool(threads) as pool:
        pending: deque[Future[R]] = deque()
        for item in chain(first, rest):
            pending.append(pool.submit(copy_context().run, function, item))  # keeps np.errstate
            if len(pending) > threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


@contextmanager
def _pool(threads: int) -> Iterator[ThreadPoolExecutor]:
    pool = ThreadPoolExecutor(threads)
    with one_blas_thread():
        _at_work.add(pool)
        try:
            with pool:
                yield pool
        finally:
            _at_work.remove(pool)


def chunks(count: int, size: int) -> list[slice]:
    """Slices that cover range(count), `size` at a time.

    >>> chunks(5, 3)
    [slice(0, 3, None), slice(3, 5, None)]
    """
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def shares(count: int, parts: int) -> list[slice]:
    """So many slices that cover range(count), as equal as can be.

    >>> [part.stop - part.start for part in shares(10, 4)]
    [2, 3, 2, 3]
    """
    return [slice(*ends) for ends in pairwise(count * i // parts for i in range(parts + 1))]
