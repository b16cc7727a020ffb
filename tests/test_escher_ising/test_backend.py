import numpy as np

from escher_ising.backend import aligned_empty


def test_an_aligned_array_starts_on_a_cache_line():
    for columns in range(1, 40):
        array = aligned_empty((3, columns), like=np.zeros(1, np.float32))
        assert (array.shape, array.dtype, array.ctypes.data % 64) == ((3, columns), np.float32, 0)
