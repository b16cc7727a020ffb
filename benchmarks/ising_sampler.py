"""Metropolis sweeps on dense models, against dwave-samplers (C++) on as many threads.

python benchmarks/ising_sampler.py
"""

from concurrent.futures import ThreadPoolExecutor

import dimod
import numpy as np
from dwave.samplers import SimulatedAnnealingSampler
from ising_data import dense_model
from timing import compare, describe_machine

import isingprior
from escher_ising.threads import thread_count


def benchmark(size, chains, sweeps):
    model, threads = dense_model(size), thread_count()
    problem = dimod.BinaryQuadraticModel(-model.h, -np.triu(model.w), 0, "SPIN")
    schedule = {"beta_schedule_type": "custom", "beta_schedule": [1.0] * sweeps}

    def part(seed):
        reads = chains // threads
        return SimulatedAnnealingSampler().sample(problem, num_reads=reads, seed=seed, **schedule)

    with ThreadPoolExecutor(threads) as pool:
        compare(
            f"{size} spins, {chains} chains, {sweeps} sweeps",
            lambda: isingprior.sample(model, chains, sweeps),
            lambda: list(pool.map(part, range(threads))),
            rounds=12,
        )


if __name__ == "__main__":
    describe_machine()
    benchmark(64, chains=4096, sweeps=100)
    benchmark(64, chains=16384, sweeps=30)
    benchmark(256, chains=4096, sweeps=20)
