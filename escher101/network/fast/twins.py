"""Which fast layer stands in for which plain one."""

from collections.abc import Sequence

from escher101.network.convolution import Convolution
from escher101.network.fast.column_convolution import ColumnConvolution
from escher101.network.fast.convolution import TILE_OUTPUTS, FastConvolution
from escher101.network.fast.dense import ThreadedDense
from escher101.network.fast.fourier_convolution import FourierConvolution
from escher101.network.fast.row_convolution import RowConvolution
from escher101.network.layers import Dense, Layer
from escher_ising.backend import per_device


def fast_twin(layer: Layer) -> Layer:
    """The quickest layer that computes what this one does. A subclass is left as it is."""
    if type(layer) is Dense:
        return ThreadedDense(**vars(layer))
    if type(layer) is not Convolution:
        return layer
    weight = layer.parameters["weight"]
    size, _, channels, _ = weight.shape
    if channels == 1:
        return per_device(weight, cpu=RowConvolution, gpu=ColumnConvolution)(**vars(layer))
    if size in TILE_OUTPUTS and layer.stride == 1:
        twin: type[Layer] = per_device(weight, cpu=FastConvolution, gpu=FourierConvolution)
        return twin(layer.name, layer.parameters)
    return layer


def fast_twins(layers: Sequence[Layer]) -> list[Layer]:
    return [fast_twin(layer) for layer in layers]
