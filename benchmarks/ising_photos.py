"""A folder of photographs to NMF couplings, against ImageMagick's -monochrome and then NumPy.

python benchmarks/ising_photos.py [FOLDER...]      needs ImageMagick 6
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import ising_photos_peer
import numpy as np
from ising_data import photo_folders
from timing import compare, describe_machine

import isingprior
from escher_ising.images import find_pictures
from isingprior.analysis.profiles import mean_profile


def run(*arguments):
    subprocess.run([sys.executable, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)


def benchmark(folder, out):
    files, found = find_pictures(folder), {}
    compare(
        f"{folder.name}, API",
        lambda: found.update(ours=isingprior.learn_from_pictures(folder, 16, "nmf")),
        lambda: found.update(peer=isingprior.IsingModel(*ising_photos_peer.learn(files))),
        rounds=3,
    )
    compare(
        f"{folder.name}, command line",
        lambda: run("-m", "isingprior", "learn", folder, "--method=nmf", "--out", out),
        lambda: run(ising_photos_peer.__file__, out.with_stem("peer"), *files),
        rounds=3,
    )
    curves = [[mean_profile(model, origin).values for origin in "AB"] for model in found.values()]
    print(f"    the mean couplings agree within {np.ptp(curves, axis=0).max():.3f}")


if __name__ == "__main__":
    describe_machine()
    with tempfile.TemporaryDirectory() as scratch:
        for folder in photo_folders():
            benchmark(folder, Path(scratch, "model.npz"))
