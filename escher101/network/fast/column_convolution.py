"""The twin of `Convolution` for one input channel on a GPU: a single matrix product.

Every window of the maps is copied into a column. A last row of ones carries the bias.
"""

from escher101.network.fast.row_convolution import RowConvolution
from escher101.network.layers import Arrays, Backward
from escher_ising.backend import Array, array_module


class ColumnConvolution(RowConvolution):
    def forward(self, x: Array) -> tuple[Array, Backward]:
        xp, weight, bias = array_module(x), self.parameters["weight"], self.parameters["bias"]
        size, (down, across, along, _) = len(weight), x.strides
        height, width = ((length - size) // self.stride + 1 for length in x.shape[:2])
        shape = size, size, height, width, x.shape[2]
        strides = down, across, self.stride * down, self.stride * across, along
        columns = xp.empty((size**2 + 1, height * width * x.shape[2]), x.dtype)
        columns[:-1].reshape(shape)[...] = xp.lib.stride_tricks.as_strided(x, shape, strides)
        columns[-1] = 1
        y = columns.T @ xp.concatenate([weight.reshape(-1, len(bias)), bias[None]])

        def backward(dy: Array) -> tuple[Array, Arrays]:
            dy = dy.reshape(-1, len(bias))
            both = columns @ dy
            gradients = {"weight": both[:-1].reshape(weight.shape), "bias": both[-1]}
            return self._input_gradient(x, dy, height, width), gradients

        return y.reshape(height, width, -1, len(bias)), backward
