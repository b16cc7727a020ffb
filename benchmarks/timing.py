"""How every benchmark times: the contenders take turns, and each is given its best time."""

import os
import platform
import time
from importlib.util import find_spec

import numpy as np


def describe_machine():
    print(f"{platform.machine()}, {os.cpu_count()} cores; NumPy {np.__version__}; {blas_in_use()}")


def blas_in_use():
    if not find_spec("threadpoolctl"):
        return "no threadpoolctl, so our code is slower on the CPU than it can be"
    from threadpoolctl import threadpool_info

    blas = next(library for library in threadpool_info() if library["user_api"] == "blas")
    return (
        f"{blas['internal_api']} {blas['version']}, kernel {blas.get('architecture')}, "
        f"{blas['num_threads']} threads"
    )


def best_times(*jobs, rounds=5):
    """The least seconds that each job took, over `rounds` turns."""
    best = [float("inf")] * len(jobs)
    for _ in range(rounds):
        for index, job in enumerate(jobs):
            start = time.perf_counter()
            job()
            best[index] = min(best[index], time.perf_counter() - start)
    return best


def compare(label, ours, peer, rounds=5):
    """Print both times, and how many times faster we are."""
    our_time, peer_time = best_times(ours, peer, rounds=rounds)
    print(
        f"{label:48} ours {our_time * 1e3:9.1f} ms   peer {peer_time * 1e3:9.1f} ms   "
        f"{peer_time / our_time:5.1f}×",
        flush=True,
    )
