"""Moving a cell by an operation whose shift need not be whole nodes."""

from collections.abc import Sequence

import numpy as np

from escher101.groups import Operation
from escher101.symmetry.scores import mapped_spectra
from escher_ising.backend import Array, scipy_module


def moved_cells(cell: Array, operations: Sequence[Operation]) -> Array:
    """The cell after each operation: (S, C, n, n)."""
    return scipy_module(cell, "fft").irfft2(moved_spectra(cell, operations))


def moved_spectra(cell: Array, operations: Sequence[Operation]) -> Array:
    """The spectra of those. A shift multiplies each Fourier coefficient by a phase."""
    nodes = cell.shape[-1]
    shifts = np.array([operation.shift for operation in operations])
    waves = np.exp(-2j * np.pi * shifts[..., None] * np.fft.fftfreq(nodes, 1 / nodes))  # (S, 2, n)
    if nodes % 2 == 0:  # ±n/2 share one coefficient, which takes the mean of their two phases
        waves[..., nodes // 2] = waves[..., nodes // 2].real
    phases = waves[:, 0, None, :, None] * waves[:, 1, None, None, : nodes // 2 + 1]
    spectra = mapped_spectra(cell, [operation.matrix for operation in operations])
    return spectra * phases.astype(np.complex64)
