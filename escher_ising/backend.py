"""The choice between NumPy and CuPy. No other module asks which of the two is in use.

An algorithm starts with `xp = array_module(its_input)` and computes where that input lives.
"""

import importlib
import math
import sys
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from escher_ising.errors import InputError, require

type Array = NDArray[Any]  # or CuPy's array, which has the same methods

DEVICES = ("cpu", "cuda")
CACHE_LINE = 64  # bytes

# glibc hands freed memory back to the system until it has once seen a larger block freed (see
# M_MMAP_THRESHOLD in mallopt(3)), and each of NumPy's temporaries then costs page faults anew.
# This block is never touched, and is freed at once. Without it, classifying 256 × 256 pixels takes
# 1.3 times as long, dithering 512 × 512 1.35 times, and a gradient of EscherNet 101 1.25 times.
np.empty(30 << 20, dtype=np.uint8)


def on_gpu(array: object) -> bool:
    cupy = sys.modules.get("cupy")  # nobody holds a CuPy array without having imported CuPy
    return cupy is not None and isinstance(array, cupy.ndarray)


def array_module(*arrays: object) -> ModuleType:
    """CuPy if any of these is on a GPU; NumPy for everything else."""
    return sys.modules["cupy"] if any(map(on_gpu, arrays)) else np


def device_of(array: object) -> str:
    return "cuda" if on_gpu(array) else "cpu"


def scipy_module(array: object, name: str) -> ModuleType:
    """The part of SciPy called `name` ("fft", "ndimage", ...), or CuPy's counterpart."""
    return importlib.import_module(f"cupyx.scipy.{name}" if on_gpu(array) else f"scipy.{name}")


def device_module(device: str) -> ModuleType:
    """The array module for "cpu" or "cuda", for functions that start from no array."""
    require(device in DEVICES, f"unknown device {device!r}: choose cpu or cuda")
    if device == "cpu":
        return np
    try:
        cupy = importlib.import_module("cupy")
        cupy.cuda.runtime.getDeviceCount()  # the import alone succeeds without a GPU
    except Exception as error:  # a wheel for another CUDA fails with errors of any type
        raise InputError(
            "device cuda needs an NVIDIA GPU and CuPy: install cupy-cuda12x or cupy-cuda13x "
            f"to match the driver ({' '.join(str(error).split())[:120]})"
        ) from error
    return cupy


def to_host(array: Any) -> Array:
    """The array in main memory, for files, plots and small steps that only NumPy has."""
    return array.get() if on_gpu(array) else np.asarray(array)


def per_device[T](array: object, *, cpu: T, gpu: T) -> T:
    """Choose a tuning value: a CPU wants work that fits its cache, a GPU wants it all at once."""
    return gpu if on_gpu(array) else cpu


def aligned_empty(shape: tuple[int, ...], like: Array) -> Array:
    """An empty array that starts on a cache line, as all of CuPy's do.

    NumPy's seldom do, and each of the processor's widest loads then spans two lines.
    """
    size = math.prod(shape)
    spare = array_module(like).empty(size + CACHE_LINE, like.dtype)
    start = 0 if on_gpu(spare) else -spare.ctypes.data % CACHE_LINE // spare.itemsize
    return spare[start : start + size].reshape(shape)


def is_out_of_memory(error: BaseException) -> bool:
    """CuPy's own allocator raises a MemoryError. CUDA's libraries give only a status by name."""
    statuses = ("cudaErrorMemoryAllocation", "CUDA_ERROR_OUT_OF_MEMORY", "_ALLOC_FAILED")
    return isinstance(error, MemoryError) or any(status in str(error) for status in statuses)
