"""Pseudo-likelihood, against scikit-learn's LogisticRegression for each spin, on as many threads.

python benchmarks/ising_plm.py [FOLDER...]      a folder adds 50,000 of its patches of 8 × 8
"""

import sys
from pathlib import Path

import numpy as np
from ising_data import planted_spins
from sklearn.linear_model import LogisticRegression
from timing import compare, describe_machine

import isingprior
from escher_ising.threads import threaded_map


def regressions(spins):
    """L-BFGS in float32 is its fastest solver here. The coefficients are 2 w."""
    x = spins.astype(np.float32)

    def row(i):
        fit = LogisticRegression(alpha=0, max_iter=1000).fit(np.delete(x, i, axis=1), spins[:, i])
        return np.insert(fit.coef_[0] / 2, i, 0)

    w = np.array(list(threaded_map(row, range(x.shape[1]))))
    return (w + w.T) / 2


def benchmark(label, spins):
    found = {}
    compare(
        f"{label}, {len(spins):,} samples of {spins.shape[1]} spins",
        lambda: found.update(ours=isingprior.learn(spins, "plm").w),
        lambda: found.update(peer=regressions(spins)),
        rounds=2,
    )
    print(f"    the couplings agree within {abs(found['ours'] - found['peer']).max():.3f}")


if __name__ == "__main__":
    describe_machine()
    benchmark("planted", planted_spins(64))
    for folder in sys.argv[1:]:
        patches = np.random.default_rng(0).permutation(isingprior.load_patches(folder, 8))
        benchmark(Path(folder).name, patches[:50_000])
