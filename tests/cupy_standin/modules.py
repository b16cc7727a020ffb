"""The modules cupy and cupyx, built from names.txt."""

import importlib
import operator
from importlib.machinery import ModuleSpec
from types import ModuleType, SimpleNamespace

import numpy as np

from tests.cupy_standin.arrays import ndarray, wrap
from tests.cupy_standin.calls import device_function, ufunc
from tests.cupy_standin.counts import COUNTS
from tests.cupy_standin.names import NAMES, PLAIN, UFUNC

MODULES = {}  # for sys.modules


def new_module(name, **contents):
    module = MODULES[name] = ModuleType(name)
    module.__spec__, module.__path__ = ModuleSpec(name, loader=None), []
    vars(module).update(contents)
    parent, _, child = name.rpartition(".")
    if parent:
        setattr(MODULES[parent], child, module)
    return module


def counterparts(section, source):
    """The names that CuPy has in this section, each made from its namesake in `source`."""
    available = set(dir(source))
    return {
        name: _counterpart(name, getattr(source, name), kind)
        for name, kind in NAMES[section].items()
        if name in available
    }


def _counterpart(name, original, kind):
    if kind == PLAIN:
        return _Grid(original) if name in ("mgrid", "ogrid", "r_", "c_") else original
    return ufunc(name, original) if kind == UFUNC else device_function(name, original, kind)


class _Grid:
    def __init__(self, original):
        self._original = original

    def __getitem__(self, key):
        parts = key if isinstance(key, tuple) else [key]
        if all(isinstance(part, slice) for part in parts):
            return wrap(self._original[key])
        join = device_function("r_", lambda *parts: self._original[parts], ("*args",))
        return join(*parts)


class BitGenerator:
    """Other streams than NumPy's, from the same seed: integers, or NumPy's SeedSequence."""

    def __init__(self, seed=None, *, size=-1):
        is_sequence = isinstance(seed, np.random.SeedSequence)
        self._host = np.random.Philox(seed if is_sequence else np.random.SeedSequence(seed))
        if COUNTS.on:
            COUNTS.add("seeding", 0, launches=2)


class Generator:
    def __init__(self, bit_generator):
        host = np.random.Generator(bit_generator._host)
        vars(self).update(counterparts("cupy.random.Generator", host))


def default_rng(seed=None):
    if isinstance(seed, Generator):
        return seed
    return Generator(seed if isinstance(seed, BitGenerator) else BitGenerator(seed))


def asnumpy(a):
    return a.get() if isinstance(a, ndarray) else np.asarray(a)


def get_array_module(*args):
    return cupy if any(isinstance(x, ndarray) for x in args) else np


def synchronize():
    COUNTS.waits.append("synchronize")


cupy = new_module("cupy", **counterparts("cupy", np), __version__="14")
vars(cupy).update(ndarray=ndarray, ufunc=ufunc, asnumpy=asnumpy, get_array_module=get_array_module)
cupy.matmul = ufunc("matmul", np.matmul)
for _name in ("cupy.lib", "cupyx", "cupyx.scipy"):
    new_module(_name)
for _name in ("fft", "linalg", "lib.stride_tricks"):
    new_module(f"cupy.{_name}", **counterparts(f"cupy.{_name}", operator.attrgetter(_name)(np)))
for _name in ("scipy.fft", "scipy.linalg", "scipy.ndimage", "scipy.special"):
    new_module(f"cupyx.{_name}", **counterparts(f"cupyx.{_name}", importlib.import_module(_name)))
_legacy = counterparts("cupy.random", np.random.RandomState(np.random.MT19937(0)))
_legacy |= dict.fromkeys(("BitGenerator", "XORWOW", "MRG32k3a", "Philox4x3210"), BitGenerator)
new_module("cupy.random", **_legacy | {"Generator": Generator, "default_rng": default_rng})
_plans = SimpleNamespace(get_size=lambda: 16, set_size=operator.index)
new_module("cupy.fft.config", get_plan_cache=lambda: _plans)
_pool = SimpleNamespace(free_all_blocks=lambda: None)
cupy.get_default_memory_pool = lambda: _pool
_device = SimpleNamespace(synchronize=synchronize)
new_module("cupy.cuda", Device=lambda device=None: _device, Stream=SimpleNamespace(null=_device))
new_module(
    "cupy.cuda.runtime",
    getDeviceCount=lambda: 1,
    getDeviceProperties=lambda device: {"name": b"a stand-in, with no GPU"},
    deviceSynchronize=synchronize,
)
new_module("cupy.cuda.memory", OutOfMemoryError=type("OutOfMemoryError", (MemoryError,), {}))
