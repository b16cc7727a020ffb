"""An optimiser's step on all the cores, in blocks that fit a cache."""

from collections.abc import Callable

from escher101.network.layers import Arrays
from escher_ising.backend import per_device
from escher_ising.threads import chunks, threaded_map

type Step = Callable[[Arrays, Arrays, Arrays], None]  # parameters, velocities, gradients

BLOCK_ROWS = 512


def step_in_blocks(
    step: Step, parameters: Arrays, velocities: Arrays, gradients: Arrays, whole: bool = False
) -> None:
    """SGD treats each row alone. A step that does not must be given its arrays `whole`."""
    blocks = [
        (name, rows)
        for name, w in parameters.items()
        for rows in chunks(len(w), len(w) if whole else per_device(w, cpu=BLOCK_ROWS, gpu=len(w)))
    ]

    def move(block: tuple[str, slice]) -> None:
        name, rows = block
        step(*({name: arrays[name][rows]} for arrays in (parameters, velocities, gradients)))

    threads = per_device(next(iter(gradients.values())), cpu=len(blocks), gpu=1)
    list(threaded_map(move, blocks, threads))
