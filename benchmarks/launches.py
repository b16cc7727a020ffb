"""What each job would ask of a card: launches, waits and copies that the code does not show.

It needs no GPU. The tests' stand-in for CuPy does the counting.
"""

import contextlib
import io
import sys
import tempfile
from functools import partial
from pathlib import Path

import gpu

import escher101.cli
import isingprior.cli
from escher_ising.images import write_png

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from tests.cupy_standin import COUNTS, MODULES


def on_a_folder(pictures, program, command):
    for index, picture in enumerate(pictures):
        write_png(Path(command.split()[1], f"{index}.png"), picture)

    def job():
        with contextlib.redirect_stdout(io.StringIO()):
            assert program.main(command.split()) == 0

    return job


def dithering(count, device):
    command = f"dither photos --out dithered --method floyd --device {device}"
    return on_a_folder(gpu.noise("cpu", count, 480, 640), isingprior.cli, command)


def classifying(method, count, device):
    views = escher101.augment(escher101.generate("p4g", count))
    return on_a_folder(
        views, escher101.cli, f"classify {method} --method {method} --device {device}"
    )


JOBS = {
    "train": gpu.JOBS["train"],
    "sweep": ("1 sweep of {:,} chains of 64 spins", 65_536, partial(gpu.sampling, 64, 1)),
    "sweeps": ("2 sweeps of {:,} chains of 64 spins", 65_536, partial(gpu.sampling, 64, 2)),
    "tune": gpu.JOBS["tune"],
    "dither": ("Floyd's dither of {:,} files, 480 × 640", 17, dithering),
    "classify": ("classify {:,} files", 17, partial(classifying, "robust")),
    "network": ("classify {:,} files by eschernet102", 17, partial(classifying, "eschernet102")),
}


def count_for(job):
    with COUNTS.counting():
        job()


def main():
    jobs = list(gpu.chosen_jobs(JOBS, __doc__))
    sys.modules.update(MODULES)
    print(f"{'':44}{'launches':>9}{'waits':>7}{'MB moved':>10}{'MB hidden':>11}")
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for label, count, make in jobs:
            count_for(make(count, "cuda"))
            print(
                f"{label:44}{COUNTS.launches:9,}{len(COUNTS.waits):7,}{COUNTS.moved / 1e6:10,.0f}"
                f"{COUNTS.hidden / 1e6:11,.0f}{COUNTS.hidden_share:6.0%}",
                flush=True,
            )


if __name__ == "__main__":
    main()
