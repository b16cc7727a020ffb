"""NumPy's and SciPy's functions behind CuPy's checks."""

import numpy as np

from tests.cupy_standin import costs, rules
from tests.cupy_standin.arrays import host_key, leaves, ndarray, unwrap, wrap
from tests.cupy_standin.counts import COUNTS


def check_operand(name, value):
    if not (value is None or isinstance(value, ndarray | type | np.dtype) or np.isscalar(value)):
        raise TypeError(f"{name}: Unsupported type {type(value)}: it is not on the device")


def uploaded(value):
    """A host array is copied. A list holds device arrays or host values, never both."""
    if len({isinstance(leaf, ndarray) for leaf in leaves(value)}) > 1:
        raise TypeError("Implicit conversion to a NumPy array is not allowed: the list is mixed")
    if isinstance(value, np.ndarray):
        COUNTS.transfer("upload", value.nbytes)
        return value.astype(value.dtype.newbyteorder("="), "F" if value.flags.fnc else "C")
    return unwrap(value)


def host_argument(name, parameter, value):
    """The argument for NumPy, if CuPy would take it."""
    if parameter.endswith("+"):
        return uploaded(value)
    parameter = parameter.lstrip("*")
    choices = rules.CHOICES.get((name, parameter))
    if choices is not None and value not in choices:
        raise TypeError(f"{name}: CuPy does not support this value of {parameter}")
    if parameter in rules.INTEGERS:
        return value
    is_operand = parameter in rules.OPERANDS or (name, parameter) in rules.OTHER_OPERANDS
    if is_operand and name not in rules.UPLOADING:
        if parameter not in rules.SEQUENCES:
            check_operand(name, value)
        elif not all(isinstance(item, ndarray) for item in value):
            raise TypeError(f"{name}: Only cupy arrays can be in {parameter}")
    return unwrap(value)


def host_arguments(name, parameters, args, kwargs):
    by_keyword = {p.rstrip("+"): p for p in parameters}
    rest = next((p for p in parameters if p.count("*") == 1), None)
    by_position = [p for p in parameters if not p.startswith("**")]
    if rest:
        by_position[by_position.index(rest) :] = [rest] * len(args)
    if len(args) > len(by_position):
        raise TypeError(f"{name}: CuPy takes at most {len(by_position)} arguments")
    unknown = kwargs.keys() - by_keyword.keys()
    if unknown and not any(p.startswith("**") for p in parameters):
        raise TypeError(f"{name}: CuPy has no keyword {', '.join(sorted(unknown))}")
    return (
        [host_argument(name, p, x) for p, x in zip(by_position, args, strict=False)],
        {key: host_argument(name, by_keyword.get(key, key), x) for key, x in kwargs.items()},
    )


def device_function(name, original, parameters):
    """`original` with CuPy's parameters, taking and returning device arrays."""

    def function(*args, **kwargs):
        if name in rules.DESCRIBING:
            return original(*unwrap(args), **kwargs)
        if name in rules.NO_SCALARS and args and isinstance(args[0], int | float):
            raise TypeError(f"{name}: CuPy needs an array here, not a number")
        host_args, host_kwargs = host_arguments(name, parameters, args, kwargs)
        if _waits(name, args):
            COUNTS.waits.append(name)
        result = _compute(name, original, host_args, host_kwargs)
        if not _keeps_layout(name, host_args, host_kwargs, result):
            result = result.copy("C")
        if COUNTS.on and not (name in ("array", "asarray") and isinstance(args[0], np.ndarray)):
            costs.record(name, host_args, host_kwargs, result)
        for given in (*args, *kwargs.values()):
            if isinstance(given, ndarray) and given._values is result:
                return given
        return ndarray(result) if name in rules.ZERO_D else wrap(result)

    return function


def _keeps_layout(name, args, kwargs, result):
    """What CuPy computes is C-contiguous, where NumPy follows the layout of the operands."""
    if not isinstance(result, np.ndarray) or result.flags.c_contiguous:
        return True
    if name in rules.KEEPING_LAYOUT or "order" in kwargs:
        return True
    return costs.is_view(result, costs.arrays_in([args, list(kwargs.values())]))


def _waits(name, args):
    finds_positions = name == "where" and len(args) == 1
    counts_on_device = name == "repeat" and any(isinstance(x, ndarray) for x in args[1:])
    return name in rules.WAITING or finds_positions or counts_on_device


def _compute(name, original, args, kwargs):
    """A GPU does not warn of overflow, and answers a singular matrix with invalid numbers."""
    if name in ("sort", "argsort"):
        args, kwargs = args[:2], kwargs | {"kind": "stable"}
    if name in ("irfft2", "irfftn"):
        _check_hermitian(name, *args, **kwargs)
    try:
        with np.errstate(all="ignore"):
            if name in ("floor_divide", "remainder", "mod") and _are_floats(args[:2]):
                return _divided(name, *args, **kwargs)
            return original(*args, **kwargs)
    except np.linalg.LinAlgError as error:
        if not any(cause in str(error) for cause in ("Singular", "positive definite")):
            raise
        identity = np.zeros_like(args[0]) + np.eye(args[0].shape[-1], dtype=args[0].dtype)
        return original(identity, *args[1:], **kwargs) * np.nan


def _are_floats(operands):
    return np.result_type(*operands).kind == "f"


def _divided(name, x, y, *out, **kwargs):
    """CuPy takes floor(x / y), so 1 // 0.1 is 10. NumPy corrects for the rounding, and gives 9."""
    if name == "floor_divide":
        return np.floor(np.divide(x, y), *out, **kwargs)
    return np.subtract(x, np.floor(np.divide(x, y)) * y, *out, **kwargs)


def _check_hermitian(name, x, s=None, axes=None, *_, **__):
    """The first column, and the Nyquist one, must each be the spectrum of something real.

    NumPy ignores the part that is not. cuFFT's answer is then undefined.
    """
    if axes is None:
        axes = range(-(2 if name == "irfft2" else x.ndim if s is None else len(s)), 0)
    *others, last = axes
    size = 2 * (x.shape[last] - 1) if s is None else s[-1]
    has_nyquist = size % 2 == 0 and size // 2 < x.shape[last]
    columns = x.take([0, size // 2] if has_nyquist else [0], axis=last)
    if others and columns.size:
        stray = abs(np.fft.ifftn(columns, s and s[:-1], others, norm="ortho").imag).max()
        if stray > 1e-5 * abs(x).max():
            raise ValueError(f"{name}: the input is not Hermitian, so cuFFT's answer is undefined")


class ufunc:
    def __init__(self, name, original):
        self.__name__, self._original = name, original
        self._call = device_function(name, original, ("*args", *rules.UFUNC_KEYWORDS))

    def __call__(self, *args, **kwargs):
        if isinstance(kwargs.get("out"), tuple):
            args = (*args, *kwargs.pop("out"))
        return self._call(*args, **kwargs)

    def outer(self, A, B, **kwargs):
        parameters = ("A+", "B+", *rules.UFUNC_KEYWORDS)
        return device_function("outer", self._original.outer, parameters)(A, B, **kwargs)

    def at(self, a, indices, b):
        if self.__name__ not in rules.AT_TYPES:
            raise NotImplementedError(f"`cupy_{self.__name__}.at` is not supported yet")
        check_operand("at", a)
        if a.dtype.name not in rules.AT_TYPES[self.__name__]:
            raise TypeError(f"cupy.{self.__name__}.at does not support {a.dtype}")
        key = host_key(indices)
        self._original.at(a._values, key, np.asarray(unwrap(b), a.dtype))
        if COUNTS.on:
            costs.record_indexing("at", key, a._values[key])

    def reduce(self, *args, **kwargs):
        return self._method("reduce", "axis", "dtype", "out", "keepdims")(*args, **kwargs)

    def accumulate(self, *args, **kwargs):
        return self._method("accumulate", "axis", "dtype", "out")(*args, **kwargs)

    def reduceat(self, *args, **kwargs):
        return self._method("reduceat", "indices", "axis", "dtype", "out")(*args, **kwargs)

    def _method(self, method, *parameters):
        if self.__name__ not in rules.UFUNC_METHODS[method]:
            raise NotImplementedError(f"`cupy_{self.__name__}.{method}` is not supported yet")
        return device_function(method, getattr(self._original, method), ("array", *parameters))
