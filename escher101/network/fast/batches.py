"""The twins of `evaluate` and `loss_and_gradients` in `backpropagation`: fast, in bounded memory.

The *body*, up to where the feature maps end, has few weights and large activations. It takes a
few images at a time, which stay in a core's cache, and each core takes its own. The *head* has
small activations and, in the paper's network, 96 MB of weights. It takes a *group* of images at
once. A batch is one group or several, whose gradients add up. Batch norm in training must see a
whole group, so the body ends before it, wherever it stands.

A *load* is the groups whose activations are held together: one on a CPU. On a GPU, where every
call has a fixed cost, it is several, and the body takes them all at once.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import batched

from escher101.network import backpropagation
from escher101.network.backpropagation import backward, forward
from escher101.network.batch_norm import BatchNorm
from escher101.network.convolution import Convolution
from escher101.network.fast.row_convolution import RowConvolution
from escher101.network.fast.twins import fast_twins
from escher101.network.layers import Arrays, Average, Flatten, Layer
from escher101.network.loss import cross_entropy
from escher_ising.backend import Array, array_module, per_device
from escher_ising.threads import one_blas_thread, shares, threaded_map

GROUP = 64  # images at most. Batch norm takes its statistics from one group
CHUNK_POSITIONS = 50_000  # of the first feature maps, in one chunk: three full views
GPU_PIXELS = 256 * 128**2  # in one load


@one_blas_thread()
def evaluate(layers: Sequence[Layer], views: Array) -> Array:
    body, head = _body_and_head(fast_twins(layers))
    plain = backpropagation.evaluate

    def run(load: Array) -> Array:
        features = threaded_map(lambda part: plain(body, load[part]), _chunks(body, load))
        return plain(head, _joined(list(features)))

    return _joined([run(views[load]) for load, _ in _loads(views)])


@one_blas_thread()
def loss_and_gradients(
    layers: Sequence[Layer], views: Array, labels: Array
) -> tuple[float, Arrays]:
    twins = fast_twins(layers)
    if isinstance(twins[1], RowConvolution) and not twins[0].parameters:
        twins[1] = replace(twins[1], needs_dx=False)
    body, head = _body_and_head(twins)
    losses = []

    def gradients(load: slice, groups: list[slice]) -> Iterator[Arrays]:
        """Those of the head from each group, and then those of the body from each chunk."""
        parts = _chunks(body, views[load])
        passes = threaded_map(lambda part: forward(body, views[load][part]), parts)
        outputs, body_tapes = zip(*passes, strict=True)
        features, doutputs = _joined(outputs), []
        for group in groups:
            logits, head_tape = forward(head, features[..., group, :])
            loss, dlogits = cross_entropy(logits, labels[load][group])
            doutput, head_gradients = backward(head_tape, dlogits / len(views))
            losses.append(loss)
            doutputs.append(doutput)
            yield head_gradients
        dfeatures = _joined(doutputs)
        jobs = list(zip(body_tapes, (dfeatures[..., part, :] for part in parts), strict=True))
        yield from threaded_map(lambda job: backward(*job)[1], jobs[::-1])  # the last is cached

    total = _added_up(part for load in _loads(views) for part in gradients(*load))
    return float(array_module(views).concatenate(losses).mean()), total


def _added_up(parts: Iterable[Arrays]) -> Arrays:
    """The sum of several sets of gradients, in the arrays of the first."""
    total: Arrays = {}
    for part in parts:
        for name, gradient in part.items():
            if name in total:
                total[name] += gradient
            else:
                total[name] = gradient
    return total


def _body_and_head(layers: Sequence[Layer]) -> tuple[Sequence[Layer], Sequence[Layer]]:
    ends = [i + 1 for i, layer in enumerate(layers) if isinstance(layer, Flatten | Average)]
    ends += [i for i, layer in enumerate(layers) if isinstance(layer, BatchNorm) and layer.training]
    end = min(ends, default=len(layers))
    return layers[:end], layers[end:]


def _joined(parts: Sequence[Array]) -> Array:
    """One batch from several, of maps (H, W, B, C) or of rows (B, features)."""
    return parts[0] if len(parts) == 1 else array_module(parts[0]).concatenate(parts, axis=-2)


def _loads(views: Array) -> Iterator[tuple[slice, list[slice]]]:
    """Each load, and its groups within it. Groups are as few as will do, and even in size."""
    groups = shares(len(views), math.ceil(len(views) / GROUP))
    at_once = per_device(views, cpu=1, gpu=max(GPU_PIXELS // (GROUP * views[0].size), 1))
    for own in batched(groups, at_once):
        start = own[0].start
        yield slice(start, own[-1].stop), [slice(x.start - start, x.stop - start) for x in own]


def _chunks(body: Sequence[Layer], views: Array) -> list[slice]:
    """About equal, and in pairs, so that a second core is not left idle at the end."""
    stride = math.prod(layer.stride for layer in body if isinstance(layer, Convolution))
    cached = max(CHUNK_POSITIONS * stride**2 // views[0].size, 1)
    count = per_device(views, cpu=2 * math.ceil(len(views) / (2 * cached)), gpu=1)
    return shares(len(views), min(count, len(views)))
