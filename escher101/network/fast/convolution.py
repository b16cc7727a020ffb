"""The fast twin of `Convolution`: the same numbers from a fraction of the arithmetic.

Cut the maps into tiles, and apply y = Aᵀ [(G g) ⊙ (B d)] of `toom_cook` along both axes. Summed
over the channels, each of the P × P products ⊙ becomes one matrix product. For each output and
pair of channels that leaves 1.8 multiplications of a 3 × 3 filter's 9, and 3.7 of a 7 × 7
filter's 49. The backward pass is the same chain, transposed.

Transformed tiles are several times larger than the maps, and memory is slower than arithmetic.
So they are made for one of the P vertical points at a time, and made again for the backward pass.
In a shape, B is the number of images, as everywhere else.
"""

import functools
import math
from collections.abc import Iterator

from escher101.network.fast.tiles import to_maps, to_tiles
from escher101.network.fast.toom_cook import transforms
from escher101.network.layers import Arrays, Backward, Layer
from escher_ising.backend import Array, aligned_empty, array_module

# By filter size: the outputs that a tile may have along one side.
TILE_OUTPUTS = {3: (4, 5, 6), 5: (8,), 7: (12,)}


class FastConvolution(Layer):
    """It keeps the transformed weights, so make a new one whenever they change."""

    def __init__(self, name: str, parameters: Arrays) -> None:
        super().__init__(name, parameters)
        self.tiled = functools.cache(functools.partial(TiledConvolution, parameters))

    def forward(self, x: Array) -> tuple[Array, Backward]:
        """With the tiles that take the fewest products: on small maps, those that waste least."""
        size = len(self.parameters["weight"])

        def products(step: int) -> int:
            return math.prod(_grid(x, size, step)) * len(transforms(step, size).taps) ** 2

        return self.tiled(min(TILE_OUTPUTS[size], key=products)).forward(x)


class TiledConvolution:
    def __init__(self, parameters: Arrays, step: int) -> None:
        weight, self.bias = parameters["weight"], parameters["bias"]
        xp, self.size, self.step = array_module(weight), len(weight), step
        self.A, self.G, self.B = (xp.asarray(m, weight.dtype) for m in transforms(step, self.size))
        self.filters = on_both_axes(self.G, weight)  # (P, P, C, F)

    def forward(self, x: Array) -> tuple[Array, Backward]:
        xp, step, grid = array_module(x), self.step, _grid(x, self.size, self.step)
        height, width, batch, channels = x.shape
        rows = len(self.B), math.prod(grid) * batch

        def products() -> Iterator[Array]:
            product = aligned_empty((*rows, len(self.bias)), like=x)
            for p, tiles in enumerate(to_tiles(self.B, x, step, grid)):
                xp.matmul(tiles, self.filters[p], out=product)  # (P, tiles·B, C) @ (P, C, F)
                if p == 0:  # A's first row is all ones, so this reaches every output
                    product[0] += self.bias
                yield product

        def backward(dy: Array) -> tuple[Array, Arrays]:
            dfilters, dbias = xp.empty_like(self.filters), xp.empty_like(self.bias)

            def dtiles() -> Iterator[Array]:
                dtile = aligned_empty((*rows, channels), like=x)
                both = to_tiles(self.B, x, step, grid), to_tiles(self.A, dy, step, grid)
                for p, (tiles, dproduct) in enumerate(zip(*both, strict=True)):
                    if p == 0:
                        dbias[:] = dproduct[0].sum(axis=0)
                    xp.matmul(tiles.swapaxes(1, 2), dproduct, out=dfilters[p])
                    yield xp.matmul(dproduct, self.transposed[p], out=dtile)

            dx = to_maps(self.B, dtiles(), step, grid, batch, channels)[:height, :width]
            return dx, {"weight": on_both_axes(self.G.T, dfilters), "bias": dbias}

        y = to_maps(self.A, products(), step, grid, batch, len(self.bias))
        return y[: height - self.size + 1, : width - self.size + 1], backward

    @functools.cached_property
    def transposed(self) -> Array:
        """The filters as (P, P, F, C). BLAS is quicker on this copy than on a view."""
        view = self.filters.swapaxes(2, 3)
        copy = aligned_empty(view.shape, like=view)
        copy[...] = view
        return copy


def _grid(x: Array, size: int, step: int) -> tuple[int, ...]:
    """The rows and columns of tiles that cover the output."""
    return tuple(math.ceil((length - size + 1) / step) for length in x.shape[:2])


def on_both_axes(matrix: Array, x: Array) -> Array:
    """y[p, q] = Σ_uv matrix[p, u] · matrix[q, v] · x[u, v]."""
    new, old = matrix.shape
    half = matrix @ x.reshape(old, old, -1).swapaxes(0, 1)  # (v, p, ...)
    y = aligned_empty((new, new, *x.shape[2:]), like=half)
    array_module(x).matmul(matrix, half.swapaxes(0, 1), out=y.reshape(new, new, -1))
    return y
