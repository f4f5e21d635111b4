"""Spread work over every core, in helper processes that cannot outlive this one.

Processes are spawned, as Windows and macOS require. Each has a pipe of its own: the standard
pools share one, and can hang when a process is killed while it writes.
"""

import ctypes
import gc
import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cache
from importlib import import_module
from itertools import islice
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

SECONDS_WORTH_HELPERS = 1.0
"""Less work than this is over before helpers would have started."""
SECONDS_BETWEEN_HEARTBEATS = 0.5
IDLE_SECONDS = 60
"""A helper that gets no work for this long ends, and so gives its memory back."""

beside_a_server = threading.Event()
"""Once this is set, new helpers run at a low priority, so that pages and ratings come first."""

logger = logging.getLogger(__name__)
_of_thread = threading.local()


def core_count() -> int:
    if (chosen := os.environ.get("DAING_CORES", "")).isdecimal():
        return max(1, int(chosen))
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def collect_garbage_seldom() -> None:
    """Batches make many small objects and few cycles. Python would look for those every 700."""
    gc.set_threshold(20_000)


def spread(
    function: Callable[[Any], R],
    tasks: Iterable[T],
    count: int,
    heartbeat: Callable[[], object] = lambda: None,
    argument: Callable[[T], object] = lambda task: task,
) -> Iterator[tuple[T, R]]:
    """Yield each task with the function's result, in order. `count` is about how many there are.

    Tasks are done in this process until their pace shows that helpers would pay. The function
    may then run anywhere, and more than once, so it must be picklable and must not use Django.
    `argument` picks the part of a task that it is given. Only a few tasks are read ahead.
    `heartbeat` is called during waits, and may raise to stop.
    """
    remaining, done, spent = iter(tasks), 0, 0.0
    while not _helpers_would_pay(count - done, spent / max(done, 1)):
        if not (next_task := list(islice(remaining, 1))):
            return
        started = time.thread_time()
        result = function(argument(next_task[0]))
        done, spent = done + 1, spent + time.thread_time() - started
        yield next_task[0], result
    yield from _in_helpers(function, remaining, heartbeat, argument)


def start_helpers(modules: Sequence[str], most: int | None = None) -> None:
    """Where long work is sure to come, idle cores can load its modules meanwhile."""
    if core_count() > 1:
        for _ in range(min(core_count(), most or core_count())):
            _dispatchers().submit(_call_helper, _load, modules)


def _load(modules: Sequence[str]) -> None:
    for name in modules:
        import_module(name)


def _helpers_would_pay(tasks: int, seconds_each: float) -> bool:
    if tasks < 2 or core_count() < 2:
        return False
    are_running = any(child.daemon for child in multiprocessing.active_children())
    return are_running or tasks * seconds_each > SECONDS_WORTH_HELPERS


def _in_helpers(
    function: Callable[[Any], R],
    tasks: Iterator[T],
    heartbeat: Callable[[], object],
    argument: Callable[[T], object],
) -> Iterator[tuple[T, R]]:
    pending: deque[tuple[T, Future[R]]] = deque()

    def oldest() -> tuple[T, R]:
        while not wait([pending[0][1]], SECONDS_BETWEEN_HEARTBEATS).done:
            heartbeat()
        task, future = pending.popleft()
        return task, future.result()

    try:
        for task in tasks:
            pending.append((task, _dispatchers().submit(_call_helper, function, argument(task))))
            if len(pending) > 2 * core_count():
                yield oldest()
        while pending:
            yield oldest()
    finally:
        for _, future in pending:
            future.cancel()


@cache
def _dispatchers() -> ThreadPoolExecutor:
    """Each thread keeps one helper busy. All of this process's jobs share them."""
    return ThreadPoolExecutor(core_count())


def _call_helper(function: Callable[[T], R], task: T) -> R:
    for _ in range(2):  # The helper may have been killed, or have ended for lack of work.
        try:
            if getattr(_of_thread, "helper", None) is None:
                _give_memory_back()
                _of_thread.helper = Child(_help, beside_a_server.is_set(), is_helper=True)
            _of_thread.helper.pipe.send((function, task))
            reply: list[R] | str = _of_thread.helper.pipe.recv()
        except (EOFError, OSError):
            _of_thread.helper = None
        else:
            if isinstance(reply, list):
                return reply[0]
            logger.warning("A helper could not do its task, so it is done here: %s", reply)
            break
    # A task that failed in a helper raises here, with its whole traceback.
    return function(task)


def _give_memory_back() -> None:
    """Linux's C library keeps what was freed, and after a large import the helpers need that."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def _help(pipe: Any, gives_way: bool) -> None:
    if gives_way:
        _lower_priority()
    # Each helper has one core, so NumPy's own threads would only get in the way.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while pipe.poll(IDLE_SECONDS):
            function, task = pipe.recv()
            try:
                pipe.send([function(task)])
            except Exception as error:
                pipe.send(type(error).__name__)


def _lower_priority() -> None:
    if sys.platform == "win32":
        this_process, below_normal = ctypes.c_void_p(-1), 0x4000
        ctypes.windll.kernel32.SetPriorityClass(this_process, below_normal)
    else:
        os.nice(10)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


class Child:
    """A process that runs `target` on its end of a pipe, which closes when this process dies."""

    def __init__(self, target: Callable[..., None], *args: Any, is_helper: bool = False) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_run, args=(target, theirs, *args), daemon=is_helper)
        with theirs:
            self.process.start()


def _run(target: Callable[..., None], *args: Any) -> None:
    # Ctrl-C reaches every process of a terminal, and it is for the parent to stop this one.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_garbage_seldom()
    target(*args)
