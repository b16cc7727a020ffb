"""What each call would cost on a card, read from the source of CuPy 14.

A kernel reads its operands once and writes its result once. A view costs nothing. Products, FFTs,
indexing, joins and filters follow CuPy's own steps. Any other call counts as one kernel, which is
too few for what CuPy composes, such as `sort`, `pad` or `linalg.solve`. Arrays here are NumPy's.
"""

import math
import re

import numpy as np
from numpy.lib.array_utils import byte_bounds

from tests.cupy_standin import rules
from tests.cupy_standin.counts import COUNTS


def arrays_in(thing):
    if isinstance(thing, list | tuple):
        return [array for item in thing for array in arrays_in(item)]
    return [np.asarray(thing)] if isinstance(thing, np.ndarray | np.generic) else []


def footprint(array):
    """Its bytes, with those of a broadcast or of overlapping windows counted once."""
    low, high = byte_bounds(array)
    steps = zip(array.shape, array.strides, strict=True)
    return min(array.itemsize * math.prod(size for size, stride in steps if stride), high - low)


def kernel(name, *arrays, launches=1):
    COUNTS.add(name, sum(map(footprint, arrays_in(arrays))), launches)


def hidden_copy(name, array, dtype=None):
    written = array.size * np.dtype(dtype or array.dtype).itemsize
    COUNTS.add(name, footprint(array) + written, hidden=True)


def record(name, args, kwargs, result):
    """Count a call of a function, a ufunc or a method."""
    out = kwargs.get("out")
    operands = arrays_in([args, [x for key, x in kwargs.items() if key != "out"]])
    if name in SPECIAL:
        SPECIAL[name](name, args, kwargs, result)
    elif re.fullmatch("i?[rh]?fft[2n]?", name):
        _fft(name, args, kwargs, result)
    elif out is not None:
        for operand in operands:  # _copy_in_args_if_needed
            if operand is not out and np.may_share_memory(operand, out):
                hidden_copy(name, operand)
        kernel(name, operands, out)
    elif result is None:  # it works in place
        kernel(name, operands)
    elif name not in rules.FREE and not is_view(result, operands):
        if name in rules.RESHAPING:
            hidden_copy(name, operands[0])
        else:
            kernel(name, operands, result, launches=rules.LAUNCHES.get(name, 1))


def is_view(result, operands):
    results = arrays_in(result)
    return all(not r.size or any(np.may_share_memory(r, x) for x in operands) for r in results)


def record_indexing(name, key, selected):
    """Reading or writing through index arrays. Several are first combined, a kernel for each."""
    indices = arrays_in(key)
    if any(index.dtype == bool for index in indices):
        kernel(name, indices, indices, launches=3)  # a scan finds the positions
    elif len(indices) > 1:
        combined = 8 * math.prod(np.broadcast_shapes(*(index.shape for index in indices)))
        COUNTS.add(name, combined * (2 + 2 * len(indices)), 1 + len(indices), hidden=True)
    kernel(name, indices, selected, selected)


def _take(name, args, kwargs, result):
    record_indexing(name, args[1:2], result)


def _matrices(name, a, b, result, out=None):
    """`dot`, as a product of two matrices: cuBLAS takes either order, but no other strides."""
    for x in (a, b):
        if x.dtype != result.dtype or not (x.flags.c_contiguous or x.flags.f_contiguous):
            hidden_copy(name, x, result.dtype)
    _product(name, a, b, result, out)


def _batches(name, a, b, result, out=None):
    """Batches must be C-contiguous. To broadcast one, three kernels list the matrices."""
    for x in (a, b):
        if x.dtype != result.dtype or not x.flags.c_contiguous:
            hidden_copy(name, x, result.dtype)
    if math.prod(a.shape[:-2]) != math.prod(b.shape[:-2]):
        COUNTS.add(name, 0, launches=3)
    _product(name, a, b, result, out)


def _product(name, a, b, result, out):
    COUNTS.add(name, (a.size + b.size + result.size) * result.itemsize)
    if out is not None and not (out.flags.c_contiguous and not is_view(out, [a, b])):
        hidden_copy(name, out)


def _matmul(name, args, kwargs, result):
    a, b, out = (*args, kwargs.get("out"))[:3]
    (_matrices if max(a.ndim, b.ndim) <= 2 else _batches)(name, a, b, np.asarray(result), out)


def _grouped(name, x, *groups):
    """The array with each group of axes made one, which may take a copy."""
    shape = [math.prod(x.shape[axis] for axis in group) for group in groups]
    grouped = x.transpose([axis for group in groups for axis in group]).reshape(shape)
    if not is_view(grouped, [x]):
        hidden_copy(name, x)
    return grouped


def _tensordot(name, args, kwargs, result):
    a, b = map(np.asarray, args[:2])
    axes = (*args, kwargs.get("axes", 2))[2] if name == "tensordot" else (-1, max(b.ndim - 2, 0))
    if not (a.ndim and b.ndim):
        return kernel(name, a, b, result)
    if isinstance(axes, int):
        axes = range(-axes, 0), range(axes)
    flat = []
    for x, summed in zip((a, b), axes, strict=True):
        summed = [axis % x.ndim for axis in np.ravel(summed).tolist()]
        flat.append(_grouped(name, x, summed, [i for i in range(x.ndim) if i not in summed]))
    _matrices(name, *flat, np.asarray(result))


def _einsum(name, args, kwargs, result):
    """A contraction of two operands is a batched product. Other forms are only roughly counted."""
    subscripts, *operands = args
    form = re.fullmatch(r"(\w+),(\w+)->(\w*)", str(subscripts).replace(" ", ""))
    left, right, kept = form.groups() if form else ("", "", "")
    summed = [label for label in sorted(left) if label in right and label not in kept]
    if not summed:
        return kernel(name, operands, result, launches=max(len(operands) - 1, 1))
    batch = [label for label in sorted(left) if label in right and label in kept]
    rows, columns = (sorted(set(x) - {*batch, *summed}) for x in (left, right))
    a, b = (
        _grouped(name, x, *([labels.index(label) for label in group] for group in groups))
        for x, labels, groups in [
            (operands[0], left, (batch, rows, summed)),
            (operands[1], right, (batch, summed, columns)),
        ]
    )
    _batches(name, a, b, np.asarray(result))


def _fft(name, args, kwargs, result):
    """cuFFT wants a contiguous input of the full size, spoils a complex one, and does not scale."""
    x, inverse = args[0], name.startswith("i")
    axes = kwargs.get("axes", kwargs.get("axis", args[2] if len(args) > 2 else None))
    if axes is None:
        axes = {"2": (-2, -1), "n": range(x.ndim)}.get(name[-1], -1)
    axes = [axis % x.ndim for axis in np.ravel(axes).tolist()]
    others = [axis for axis in range(x.ndim) if axis != axes[-1]]
    full = result.shape[axes[-1]] in {
        "rfft": [x.shape[axes[-1]] // 2 + 1],
        "irff": [2 * x.shape[axes[-1]] - 2, 2 * x.shape[axes[-1]] - 1],
    }.get(name[:4], [x.shape[axes[-1]]])
    copies = [
        not (full and all(x.shape[axis] == result.shape[axis] for axis in others)),
        x.dtype.kind != "c" and not name.startswith("rfft"),
        not x.flags.c_contiguous or not _has_a_plan(sorted(axes), x.ndim),
        name.startswith("irfft") and not kwargs.get("overwrite_x"),
    ]
    for _ in range(sum(copies)):
        hidden_copy(name, x)
    COUNTS.add(name, len(axes) * (x.nbytes + result.nbytes), launches=len(axes))
    COUNTS.plans.add((name, result.shape, result.dtype, *axes))
    if (kwargs.get("norm") or "backward") != ("forward" if inverse else "backward"):
        kernel(name, result, result)


def _has_a_plan(axes, ndim):
    """cuFFT takes the last axis as it lies, or up to three adjacent ones at either end."""
    adjacent = 1 < len(axes) <= 3 and axes[-1] - axes[0] == len(axes) - 1
    return axes == [ndim - 1] or (adjacent and (axes[0] == 0 or axes[-1] == ndim - 1))


def _join(name, args, kwargs, result):
    """One kernel for each part, unless they are many and small."""
    parts = len(args[0])
    at_once = parts > 8 and result.nbytes < parts * 2**21
    kernel(name, result, result, launches=2 if at_once else parts)


def _roll(name, args, kwargs, result):
    axes = (*args, kwargs.get("axis"))[2]
    kernel(name, result, result, launches=2 ** np.size(axes))


def _filter(name, args, kwargs, result):
    """A pass for each axis that it smooths."""
    widths = np.broadcast_to((*args, kwargs.get("sigma", kwargs.get("size")))[1], result.ndim)
    for _ in range(np.count_nonzero(widths > (0 if name == "gaussian_filter" else 1))):
        kernel(name, result, result, launches=2)  # the first makes the weights


def _draw(name, args, kwargs, result):
    """The generator fills an array of its own, and copies that to `out`."""
    kernel(name, result)
    if kwargs.get("out") is not None:
        hidden_copy(name, result)


SPECIAL = {
    "matmul": _matmul,
    "einsum": _einsum,
    "roll": _roll,
    **dict.fromkeys(["dot", "tensordot"], _tensordot),
    **dict.fromkeys(["take", "take_along_axis"], _take),
    **dict.fromkeys(["concatenate", "stack", "hstack", "vstack", "column_stack"], _join),
    **dict.fromkeys(["gaussian_filter", "uniform_filter"], _filter),
    **dict.fromkeys(["random", "standard_normal", "standard_exponential"], _draw),
}
