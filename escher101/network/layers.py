"""The layers other than convolution, each with its derivative directly under its value.

`y, backward = layer.forward(x)`, and then `dx, gradients = backward(dy)`, where dx is the
gradient of the loss with respect to x. A layer keeps nothing between calls.

Feature maps are (H, W, B, C): row, column, image, channel. Channels come last, so maps reshape to
a matrix with a row for each position in each image, on which a layer's weights act.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from types import ModuleType
from typing import Any, Self

from escher_ising.backend import Array, array_module

type Arrays = dict[str, Array]
type Backward = Callable[[Array], tuple[Array, Arrays]]


@dataclass(eq=False)
class Layer:
    name: str
    parameters: Arrays = field(default_factory=dict, repr=False)  # learnt
    statistics: Arrays = field(default_factory=dict, repr=False)  # measured

    def forward(self, x: Array) -> tuple[Array, Backward]:
        raise NotImplementedError

    def moved(self, xp: ModuleType, dtype: Any) -> Self:
        """The layer with its arrays in this module and type. Those that are so are shared."""
        parameters, statistics = (
            {key: xp.asarray(array, dtype) for key, array in arrays.items()}
            for arrays in (self.parameters, self.statistics)
        )
        return replace(self, parameters=parameters, statistics=statistics)


class Standardise(Layer):
    """Views (B, H, W) to maps (H, W, B, 1), each with mean 0 and variance 1.

    Open choice: the paper does not say how it scales its input.
    """

    def forward(self, x: Array) -> tuple[Array, Backward]:
        xp = array_module(x)
        low, high = x.min(axis=(1, 2), keepdims=True), x.max(axis=(1, 2), keepdims=True)
        blank = low == high  # such a view becomes zeros
        span = high - low + blank
        unit = (x - low) / span  # first to [0, 1], so that squares are safe in any units
        deviation = unit.std(axis=(1, 2), keepdims=True) + blank
        y = (unit - _view_means(unit)) / deviation

        def backward(dy: Array) -> tuple[Array, Arrays]:
            dy = dy[..., 0].transpose(2, 0, 1)  # (B, H, W)
            return (dy - _view_means(dy) - y * _view_means(dy * y)) / (deviation * span), {}

        return xp.ascontiguousarray(y.transpose(1, 2, 0))[..., None], backward


def _view_means(views: Array) -> Array:
    return views.mean(axis=(1, 2), keepdims=True)


class ReLU(Layer):
    """y = max(x, 0)."""

    def forward(self, x: Array) -> tuple[Array, Backward]:
        xp = array_module(x)
        y = xp.maximum(x, xp.zeros(x.shape[1:], x.dtype))  # 9 times as fast as against a scalar

        def backward(dy: Array) -> tuple[Array, Arrays]:
            return dy * (y > 0), {}

        return y, backward


class MaxPool(Layer):
    """The largest of each 2 × 2 block. An odd last row or column is dropped."""

    def forward(self, x: Array) -> tuple[Array, Backward]:
        rows, to_x = _larger_of_pairs(x, axis=0)  # (H/2, W, B, C)
        y, to_rows = _larger_of_pairs(rows, axis=1)  # (H/2, W/2, B, C)

        def backward(dy: Array) -> tuple[Array, Arrays]:
            return to_x(to_rows(dy)), {}

        return y, backward


def _larger_of_pairs(x: Array, axis: int) -> tuple[Array, Callable[[Array], Array]]:
    """The gradient goes to the larger of each pair along the axis, or to the first of equals."""
    xp, shape = array_module(x), x.shape
    before = (slice(None),) * axis
    first, second = (*before, slice(0, -1, 2)), (*before, slice(1, None, 2))
    first_wins = x[first] >= x[second]

    def backward(dy: Array) -> Array:
        dx = xp.empty(shape, dy.dtype)
        xp.multiply(dy, first_wins, out=dx[first])  # dx[first] = dy · first_wins, with no copy
        xp.multiply(dy, ~first_wins, out=dx[second])
        dx[*before, 2 * dy.shape[axis] :] = 0
        return dx

    return xp.maximum(x[first], x[second]), backward


class Flatten(Layer):
    """Maps (H, W, B, C) to one row of features for each image, (B, H·W·C)."""

    def forward(self, x: Array) -> tuple[Array, Backward]:
        xp = array_module(x)
        height, width, batch, channels = x.shape

        def backward(dy: Array) -> tuple[Array, Arrays]:
            dx = dy.reshape(batch, height, width, channels).transpose(1, 2, 0, 3)
            return xp.ascontiguousarray(dx), {}

        return x.transpose(2, 0, 1, 3).reshape(batch, -1), backward


class Dense(Layer):
    """y = x · weight + bias, on the last axis. On feature maps it is a 1 × 1 convolution."""

    def forward(self, x: Array) -> tuple[Array, Backward]:
        weight, bias = self.parameters["weight"], self.parameters["bias"]
        rows = x.reshape(-1, len(weight))
        y = rows @ weight + bias

        def backward(dy: Array) -> tuple[Array, Arrays]:
            dy = dy.reshape(len(rows), -1)
            gradients = {"weight": rows.T @ dy, "bias": dy.sum(axis=0)}
            return (dy @ weight.T).reshape(x.shape), gradients

        return y.reshape(*x.shape[:-1], -1), backward


# The paper's network needs no more. These two are for our variants of it.


class Average(Layer):
    """The mean over positions, (H, W, B, C) to (B, C)."""

    def forward(self, x: Array) -> tuple[Array, Backward]:
        xp = array_module(x)
        shape = x.shape

        def backward(dy: Array) -> tuple[Array, Arrays]:
            return xp.broadcast_to(dy / (shape[0] * shape[1]), shape), {}

        return x.mean(axis=(0, 1)), backward


class Products(Layer):
    """y_c = x_c · x_{c + C/2}: half as many channels, each the product of two."""

    def forward(self, x: Array) -> tuple[Array, Backward]:
        xp = array_module(x)
        half = x.shape[-1] // 2
        left, right = x[..., :half], x[..., half:]

        def backward(dy: Array) -> tuple[Array, Arrays]:
            dx = xp.empty_like(x)
            xp.multiply(dy, right, out=dx[..., :half])
            xp.multiply(dy, left, out=dx[..., half:])
            return dx, {}

        return left * right, backward
