"""The twin of `Convolution` for a GPU: a convolution is a product at each frequency.

Summed over the channels, that is one matrix product for each frequency. It takes a few large
kernels, where the tiles of `FastConvolution` take hundreds of small ones. The transform wraps
round, but only in the rows and columns that are cut off the output.
"""

import functools
import math
from types import ModuleType
from typing import Any

import numpy as np

from escher101.network.layers import Arrays, Backward, Layer
from escher_ising.backend import Array, array_module, scipy_module


class FourierConvolution(Layer):
    def forward(self, x: Array) -> tuple[Array, Backward]:
        xp, fft = array_module(x), scipy_module(x, "fft")
        weight, bias = self.parameters["weight"], self.parameters["bias"]
        (height, width), size = x.shape[:2], len(weight)
        shape = fft.next_fast_len(height), fft.next_fast_len(width)
        waves, sums = _waves(size, shape, x.dtype, xp)

        def to_spectra(maps: Array) -> Array:
            return fft.rfft2(_padded(maps, *shape), axes=(0, 1))  # (H, W/2 + 1, B, C)

        def to_maps(spectra: Array) -> Array:
            return fft.irfft2(spectra, shape, axes=(0, 1), norm="forward", overwrite_x=True)

        spectra = to_spectra(x)
        filters = (waves @ weight.reshape(size**2, -1)).reshape(shape[0], -1, *weight.shape[2:])
        products = spectra @ filters  # (…, B, C) @ (…, C, F)
        products[0, 0] += bias  # the frequency zero reaches every output

        def backward(dy: Array) -> tuple[Array, Arrays]:
            dproducts = to_spectra(dy)
            dfilters = _adjoint(dproducts) @ spectra  # (…, F, C)
            dweight = (sums @ dfilters.reshape(len(waves), -1)).real
            gradients = {
                "weight": dweight.reshape(size, size, len(bias), -1).swapaxes(2, 3).copy(),
                "bias": dproducts[0, 0].real.sum(axis=0),
            }
            return to_maps(dproducts @ _adjoint(filters))[:height, :width], gradients

        return to_maps(products)[: height - size + 1, : width - size + 1], backward


def _padded(x: Array, height: int, width: int) -> Array:
    """The maps with zeros below and to the right, up to this size."""
    if x.shape[:2] == (height, width):
        return x
    y = array_module(x).empty((height, width, *x.shape[2:]), x.dtype)
    y[: x.shape[0], : x.shape[1]] = x
    y[x.shape[0] :] = 0
    y[:, x.shape[1] :] = 0
    return y


def _adjoint(matrices: Array) -> Array:
    """Each one's conjugate transpose, laid out as a matrix product wants it."""
    xp, transposed = array_module(matrices), matrices.swapaxes(2, 3)
    return xp.conjugate(transposed, out=xp.empty(transposed.shape, matrices.dtype))


@functools.lru_cache(maxsize=32)
def _waves(size: int, shape: tuple[int, int], dtype: Any, xp: ModuleType) -> tuple[Array, Array]:
    """The matrix from a filter's taps to its frequencies, and the one that sums back over those.

    The half spectrum of a real map leaves out the mirror images of most columns: they count twice.
    """
    rows, columns = np.indices((shape[0], shape[1] // 2 + 1)).reshape(2, -1, 1)
    u, v = np.indices((size, size)).reshape(2, -1)
    waves = np.exp(2j * np.pi * (rows * u / shape[0] + columns * v / shape[1])) / math.prod(shape)
    sums = (waves * np.where(2 * columns % shape[1], 2, 1)).T.copy()
    complex_type = np.result_type(dtype, np.complex64)
    return xp.asarray(waves, complex_type), xp.asarray(sums, complex_type)
