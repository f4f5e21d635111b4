import math
import os
import signal
from operator import call

import psutil
import pytest

from ground import cores
from tests.support.site import wait_for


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


def test_a_wait_for_helpers_can_be_stopped(every_core, tmp_path):
    def stop():
        stopped.touch()
        raise InterruptedError

    stopped = tmp_path / "stopped"
    with pytest.raises(InterruptedError):
        list(cores.spread(wait_for, [stopped.exists] * 3, 3, stop))
