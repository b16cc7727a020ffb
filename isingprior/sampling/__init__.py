"""Drawing spins from a model, with independent Metropolis chains."""

import warnings

import numpy as np

from escher_ising.backend import Array, array_module, per_device
from escher_ising.errors import require
from escher_ising.progress import Progress, silent
from escher_ising.seeds import random_stream
from escher_ising.threads import chunks, one_blas_thread, threaded_map
from isingprior.learned import DataWarning, LearnedModel
from isingprior.model import IsingModel
from isingprior.sampling.blocks import STRIP, run_in_blocks
from isingprior.sampling.likeness import MOST_SAMPLES, unlike_the_data
from isingprior.sampling.metropolis import random_spins, whole
from isingprior.sampling.thresholds import random_thresholds

DEFAULT_SWEEPS = 1000
BATCH = 4096  # chains; half as many of a large model, to stay in the cache
GPU_CELLS = 2**27  # in a batch, which then takes 4 GB
THREADED_SPINS = 40  # with fewer, threads mostly wait for the interpreter lock
SWEEPS_AT_ONCE = 100  # between two reports of progress
QUICK_CELLS, FEWEST_CHAINS, QUICK_SWEEPS = 2**15, 256, 100
MOST_CELLS = 2**32


def batches_of(chains: Array) -> list[slice]:
    """As many of the (count, N) chains at a time as suit the device."""
    count, size = chains.shape
    in_cache = BATCH if size < 128 else BATCH // 2
    return chunks(count, per_device(chains, cpu=in_cache, gpu=GPU_CELLS // size))


@one_blas_thread()
def advance(model: IsingModel, chains: Array, sweeps: int, rng: np.random.Generator) -> Array:
    """The (count, N) chains after more sweeps, as from `run_chains`, by the fast sweep.

    Each batch of chains has its own seed, so the result does not depend on the number of threads.
    """
    xp = array_module(chains)
    threads = per_device(chains, cpu=None if model.size >= THREADED_SPINS else 1, gpu=1)
    w, h = model.w.astype(np.float32), model.h.astype(np.float32)

    def run(job: tuple[slice, int]) -> Array:
        batch, seed = chains[job[0]], job[1]
        # An odd number of strips: rows of a power of two would evict one another from the cache.
        spins = xp.ones((model.size, len(batch) + (STRIP - len(batch)) % (2 * STRIP)), np.float32)
        spins[:, : len(batch)] = xp.ascontiguousarray(batch.T)
        after = run_in_blocks(w, h, spins, random_thresholds(spins, sweeps, seed))
        return after[:, : len(batch)].astype(np.int8).T

    batches = batches_of(chains)
    jobs = zip(batches, rng.integers(2**63, size=len(batches)).tolist(), strict=True)
    return xp.ascontiguousarray(xp.concatenate(list(threaded_map(run, jobs, threads))))


def sample(
    model: IsingModel,
    count: int = 4096,
    sweeps: int | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Array:
    """(count, N) int8: independent chains from random spins, each after `sweeps` sweeps.

    The default is the number of sweeps with which `mc` checked the model, or else 1,000.
    Samples that are not like the data of a learned model come with a `DataWarning`.
    """
    if sweeps is None:
        sweeps = (isinstance(model, LearnedModel) and model.burn_in) or DEFAULT_SWEEPS
    count, sweeps = whole(count, "count"), whole(sweeps, "sweeps")
    require(count * model.size <= MOST_CELLS, f"{count:,} samples are too many: the limit is 4 GB")
    rng = random_stream(seed)
    chains = random_spins(model, count, rng)
    for part in chunks(sweeps, SWEEPS_AT_ONCE):
        chains = advance(model, chains, part.stop - part.start, rng)
        progress(part.stop, sweeps)
    if isinstance(model, LearnedModel) and (statement := unlike_the_data(model, chains)):
        warnings.warn(statement, DataWarning, stacklevel=2)
    return chains


def quick_check(model: LearnedModel, seed: int = 0) -> str | None:
    """What a few short chains say against a model: enough to find one that is far from its data."""
    rng = random_stream(seed)
    count = min(max(QUICK_CELLS // model.size, FEWEST_CHAINS), MOST_SAMPLES)
    chains = advance(model, random_spins(model, count, rng), QUICK_SWEEPS, rng)
    return unlike_the_data(model, chains)
