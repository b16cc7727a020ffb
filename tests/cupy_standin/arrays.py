"""The device array: storage, indexing and the ways back to the host.

It holds an ndarray rather than being one, because NumPy strips a subclass without a word.
Its arithmetic and its other methods are attached in methods.py.
"""

from types import SimpleNamespace

import numpy as np

from tests.cupy_standin import costs
from tests.cupy_standin.counts import COUNTS


class ndarray:
    __slots__ = ("_values",)
    __hash__ = None
    __array_priority__ = 100

    def __init__(self, values):
        self._values = np.asarray(values)
        if self._values.dtype.kind not in "biufc":
            raise ValueError(f"Unsupported dtype {self._values.dtype}")

    def __array__(self, dtype=None, copy=None):
        raise TypeError("Implicit conversion to a NumPy array is not allowed. Use `.get()`.")

    def _read(self, why):
        COUNTS.waits.append(why)
        COUNTS.transfer("download", self._values.nbytes)
        return self._values

    def get(self, stream=None, order="C"):
        return self._read("get").copy(order)

    def set(self, arr):
        if (arr.shape, arr.dtype) != (self.shape, self.dtype):
            raise ValueError("set needs a host array of the same shape and dtype")
        COUNTS.transfer("upload", arr.nbytes)
        self._values[...] = arr

    def __bool__(self):
        return bool(self._read("bool"))

    def __int__(self):
        return int(self._read("int"))

    def __float__(self):
        return float(self._read("float"))

    def __complex__(self):
        return complex(self._read("complex"))

    def __format__(self, spec):
        return format(self._read("format"), spec)

    def __repr__(self):
        return repr(self._values)

    def __str__(self):
        return str(self._read("str"))

    def __copy__(self):
        return ndarray(self._values.copy())

    def __len__(self):
        return len(self._values)

    def __iter__(self):
        return (self[index] for index in range(len(self)))

    @property
    def flags(self):
        names = ("c_contiguous", "f_contiguous", "owndata")
        return SimpleNamespace(**{name: getattr(self._values.flags, name) for name in names})

    def __getitem__(self, key):
        """An index out of range raises, where CuPy would wrap round."""
        key = host_key(key)
        selected = self._values[key]
        if _has_arrays(key):
            selected = np.asarray(selected, order="C")
            if COUNTS.on:
                costs.record_indexing("getitem", key, selected)
        return ndarray(selected)

    def __setitem__(self, key, value):
        key = host_key(key)
        scattered = _has_arrays(key)
        if isinstance(value, ndarray):
            value = value._values
        elif not scattered and (np.size(value) != 1 or isinstance(value, list | tuple)):
            raise ValueError("a non-scalar host value cannot be used for fill")
        if scattered:
            _scatter(self._values, key, value)
        else:
            self._values[key] = value
        if COUNTS.on:
            _record_assignment(key, self._values[key], value)


def _has_arrays(key):
    return any(isinstance(part, np.ndarray) for part in key)


def _record_assignment(key, target, value):
    """`x[a:b] += 1` ends by assigning the slice to itself, which CuPy skips."""
    if _has_arrays(key):
        costs.record_indexing("setitem", key, target)
    elif target.__array_interface__ != getattr(value, "__array_interface__", None):
        costs.kernel("setitem", target, value)


def host_key(key):
    """The index for NumPy. The ellipsis makes one element a 0-d view, as it is in CuPy."""
    parts = tuple(map(_host_index, key if isinstance(key, tuple) else (key,)))
    return parts if any(part is ... for part in parts) else (*parts, ...)


def _host_index(part):
    if isinstance(part, slice):
        bounds = (part.start, part.stop, part.step)
        return slice(*(int(x) if isinstance(x, ndarray) else x for x in bounds))
    if isinstance(part, ndarray):
        part = part._values
    elif isinstance(part, list | tuple | range | np.ndarray):
        if not isinstance(part, np.ndarray):
            part = np.array(unwrap(part), dtype=None if len(part) else int)
        COUNTS.transfer("upload", part.nbytes)
    if isinstance(part, np.ndarray) and part.dtype == bool:
        COUNTS.waits.append("boolean mask")
    return part


def _scatter(values, key, new):
    new = np.array(new, dtype=values.dtype)
    values[key] = new
    if not ((values[key] == new) | (new != new)).all():
        raise ValueError("an index is repeated with different values: CuPy may keep any of them")


def unwrap(thing):
    """The thing with NumPy's arrays in the place of device arrays, at any depth."""
    if isinstance(thing, list | tuple):
        return (list if isinstance(thing, list) else tuple)(map(unwrap, thing))
    return thing._values if isinstance(thing, ndarray) else thing


def wrap(thing):
    """The reverse of `unwrap`. NumPy's scalars become 0-d arrays."""
    if type(thing).__name__.startswith("Unique"):  # the only named tuples that CuPy returns
        return thing._make(map(wrap, thing))
    if isinstance(thing, list | tuple):
        return (list if isinstance(thing, list) else tuple)(map(wrap, thing))
    return ndarray(thing) if isinstance(thing, np.ndarray | np.generic) else thing


def leaves(thing):
    if isinstance(thing, list | tuple):
        return [leaf for item in thing for leaf in leaves(item)]
    return [thing]
