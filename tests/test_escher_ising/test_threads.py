import itertools
import subprocess
import sys
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from escher_ising import threads
from escher_ising.threads import chunks, one_blas_thread, thread_count, threaded_map


@pytest.fixture
def two_threads():
    with pytest.importorskip("threadpoolctl").threadpool_limits(2):
        if thread_count() != 2:
            pytest.skip("this BLAS cannot be given two threads")
        yield


def test_items_run_side_by_side_and_come_back_in_order(two_threads):
    second_done = threading.Event()

    def job(item):
        if item == 1:
            second_done.set()
        return item if second_done.wait(timeout=30) else None

    assert list(threaded_map(job, range(9))) == list(range(9))


def test_nested_work_gets_one_thread_until_the_map_ends(two_threads):
    assert list(threaded_map(lambda _: thread_count(), range(3))) == [1, 1, 1]
    assert thread_count() == 2


LATE_IMPORT = """
import numpy, threadpoolctl
from escher_ising.threads import thread_count, threaded_map
thread_count()
import scipy.linalg
with threadpoolctl.threadpool_limits(2):
    libraries, _ = threaded_map(lambda _: threadpoolctl.threadpool_info(), range(2))
print({library["num_threads"] for library in libraries if library["user_api"] == "blas"})
"""


def test_a_blas_that_is_loaded_later_is_held_to_one_thread_too(two_threads):
    assert subprocess.check_output([sys.executable, "-c", LATE_IMPORT], text=True) == "{1}\n"


def test_blas_can_be_held_to_one_thread_while_maps_keep_theirs(two_threads):
    def blas_threads():
        return {library["num_threads"] for library in threads._blas().info()}

    with pytest.raises(ZeroDivisionError), one_blas_thread(), one_blas_thread():
        assert threading.get_ident() not in threaded_map(lambda _: threading.get_ident(), range(2))
        assert (blas_threads(), thread_count()) == ({1}, 2)
        raise ZeroDivisionError
    assert (blas_threads(), thread_count()) == ({2}, 2)


OVERLAPPING = """
import numpy, threading, threadpoolctl
from escher_ising.threads import one_blas_thread, thread_count, threaded_map
before, begun, ended = thread_count(), threading.Event(), threading.Event()

def outlast():
    for _ in threaded_map(str, range(3)):
        begun.set()
        ended.wait(30)

other = threading.Thread(target=outlast)
with one_blas_thread():
    other.start()
    begun.wait(30)
ended.set()
other.join()
print(thread_count() == before)
"""


def test_callers_on_two_threads_leave_blas_as_they_found_it(two_threads, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    assert subprocess.check_output([sys.executable, "-c", OVERLAPPING], text=True) == "True\n"


def test_a_lone_item_keeps_all_the_threads(two_threads):
    assert list(threaded_map(lambda _: thread_count(), [0])) == [2]
    assert list(threaded_map(str, [])) == []


def test_few_items_are_taken_ahead(two_threads):
    items = itertools.count()
    results = threaded_map(str, items)
    assert next(results) == "0"
    results.close()
    assert next(items) <= 4
    assert thread_count() == 2


def test_an_error_reaches_the_caller(two_threads):
    with pytest.raises(ZeroDivisionError):
        list(threaded_map(lambda item: 1 / item, [2, 1, 0, 3]))
    assert thread_count() == 2


def test_the_callers_errstate_holds_in_the_threads(two_threads):
    with np.errstate(divide="ignore"):
        assert list(threaded_map(lambda _: np.geterr()["divide"], range(2))) == ["ignore"] * 2


def test_one_thread_is_the_callers(two_threads):
    found = threaded_map(lambda _: threading.get_ident(), range(4), threads=1)
    assert set(found) == {threading.get_ident()}


def test_without_threadpoolctl_all_runs_in_the_calling_thread(monkeypatch):
    monkeypatch.setattr(threads, "_blas", lambda: None)
    found = threaded_map(lambda _: threading.get_ident(), range(4), threads=4)
    assert set(found) == {threading.get_ident()}


@given(st.integers(0, 50), st.integers(1, 60))
def test_chunks_cover_each_index_once(count, size):
    parts = [range(part.start, part.stop) for part in chunks(count, size)]
    assert [index for part in parts for index in part] == list(range(count))
    assert all(0 < len(part) <= size for part in parts)
