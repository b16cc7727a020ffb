"""A strict stand-in for CuPy 14, for testing GPU code where there is no GPU.

It computes with NumPy and SciPy, but offers only CuPy's names and keywords, refuses what CuPy
refuses, and counts a card's work. Where CuPy is silently different it does the same (a
singular matrix gives NaN) or raises (an index out of range). It knows nothing of a GPU's rounding
or speed. Tests reach it through the fixtures `cupy`, `counts` and `waits`.

Read in this order: names, rules, arrays, calls, modules, methods; then counts and costs.
"""

from tests.cupy_standin.counts import COUNTS
from tests.cupy_standin.methods import attach_methods
from tests.cupy_standin.modules import MODULES

__all__ = ["COUNTS", "MODULES"]

attach_methods()
