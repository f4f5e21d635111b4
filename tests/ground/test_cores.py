import math
import os
import signal
import time
from operator import call

import psutil
import pytest

from ground import cores


def test_small_work_stays_in_this_process(monkeypatch):
    monkeypatch.setenv("DAING_CORES", "2")
    monkeypatch.setattr(cores.multiprocessing, "active_children", list)
    assert {pid for _, pid in cores.spread(call, [os.getpid] * 9, 9)} == {os.getpid()}


def test_helpers_give_results_in_order_and_raise_what_a_task_raises(every_core):
    assert list(cores.spread(math.isqrt, range(30), 30)) == [(n, math.isqrt(n)) for n in range(30)]
    with pytest.raises(ValueError, match="nonnegative"):
        list(cores.spread(math.isqrt, [1, 4, -1, 9], 4))


def test_killed_helpers_are_replaced_and_no_task_is_lost(every_core):
    pids = []
    for _, pid in cores.spread(call, [os.getpid] * 30, 30):
        pids.append(pid)
        if len(pids) == 2:
            assert pid != os.getpid()
            psutil.Process(pid).send_signal(signal.SIGKILL)
    assert len(pids) == 30 and pids[1] not in pids[-10:] and os.getpid() not in pids


def test_a_wait_for_helpers_can_be_stopped(every_core, monkeypatch):
    def stop():
        raise TimeoutError

    monkeypatch.setattr(cores, "SECONDS_BETWEEN_HEARTBEATS", 0.01)
    with pytest.raises(TimeoutError):
        list(cores.spread(time.sleep, [0, 0.3, 0.3], 3, stop))
