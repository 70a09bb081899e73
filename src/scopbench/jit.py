"""How the whole package compiles its kernels and spreads them over threads."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, cast

import numba
from filelock import FileLock
from numba.core.compiler_lock import global_compiler_lock
from threadpoolctl import threadpool_limits

from scopbench.fingerprint import fingerprint


def compiled[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a serial kernel on first use, and keep the machine code on disk.

    There is no `fastmath`, so results do not depend on what the compiler reorders.
    """
    # numba's cache watches only the kernel's own file, not the files of what it calls.
    function.__qualname__ += "_" + fingerprint(function.__module__)
    dispatcher = numba.njit(nogil=True, error_model="numpy")(function)
    try:
        dispatcher.enable_caching()
    except RuntimeError:  # neither the package's folder nor the user's cache can be written
        return cast(Function, dispatcher)
    lock_file = Path(dispatcher.stats.cache_path, "compile.lock")
    compile_unguarded = dispatcher.compile

    def compile_alone(signature: Any) -> Any:
        # Processes that fill a cold cache together can corrupt its index. The lock is made
        # anew each time, since a forked process cannot use its parent's.
        with global_compiler_lock, FileLock(lock_file, is_singleton=True):
            return compile_unguarded(signature)

    dispatcher.compile = compile_alone
    return cast(Function, dispatcher)


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """Make a small function part of the kernels that call it."""
    return cast(Function, numba.njit(inline="always")(function))


def over_ranges(work: Callable[[int, int], object], size: int) -> None:
    """Call `work(start, stop)` on ranges that cover `size`, on numba's number of threads."""
    if thread_count() == 1:
        if size:
            work(0, size)
        return
    step = max(-(-size // (4 * thread_count())), 8)
    # Last first: the rows of a triangular matrix grow toward its end.
    starts = iter(range(0, size, step)[::-1])

    def take_turns() -> None:
        for start in starts:
            work(start, min(start + step, size))

    helpers = [_pool(os.getpid()).submit(take_turns) for _ in range(thread_count() - 1)]
    try:
        take_turns()
    finally:
        deque(starts, 0)  # after a fault or an interrupt, the helpers stop too
        for helper in helpers:
            if not helper.cancel():
                helper.result()


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """Starting threads takes longer than a small kernel does. A forked process needs its own."""
    return ThreadPoolExecutor(numba.config.NUMBA_NUM_THREADS)


def overlapping[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item], at_once: int = 2
) -> Iterator[tuple[Item, Result]]:
    """Each item with its result, in order. The caller goes on while some are worked on.

    The first is worked on alone, so that it can set up what the others share.
    """
    items = iter(items)
    yield from ((item, work(item)) for item in islice(items, 1 if thread_count() > 1 else None))
    pending: deque[tuple[Item, Future[Result]]] = deque()
    with sharing_threads(at_once) as pool:
        for item in items:
            pending.append((item, pool.submit(work, item)))
            if len(pending) > at_once:
                done, result = pending.popleft()
                yield done, result.result()
        yield from ((item, result.result()) for item, result in pending)


def sharing_threads(workers: int) -> ThreadPoolExecutor:
    """Its workers divide numba's number of threads, of which a new thread would take all."""
    share = -(-thread_count() // workers)
    return ThreadPoolExecutor(workers, initializer=numba.set_num_threads, initargs=(share,))


def use_threads(most: int) -> None:
    """For the rest of this process, in our kernels and in numpy's BLAS."""
    numba.set_num_threads(min(most, numba.config.NUMBA_NUM_THREADS))
    threadpool_limits(thread_count(), "blas")


def thread_count() -> int:
    return int(numba.get_num_threads())
