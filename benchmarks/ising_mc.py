"""A checked `mc` fit: against release 0.1.0, and beside two busy processes against one thread.

mkdir release && git archive b402051 | tar -x -C release
python benchmarks/ising_mc.py [FOLDER] --release release --patch 8
python benchmarks/ising_mc.py [FOLDER] --busy

Each fit is a process of its own. At L = 16 the release takes several minutes.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from ising_data import PHOTOGRAPH
from timing import describe_machine

import isingprior

ROOT = Path(__file__).parent.parent
FIT = """
import sys, time, numpy, isingprior
spins, wall, cpu = numpy.load(sys.argv[1]), time.perf_counter(), time.process_time()
model = isingprior.learn(spins, "mc")
print(time.perf_counter() - wall, time.process_time() - cpu, model.mismatch)
"""


def fit(label, file, checkout=ROOT, **environment):
    """Print the fit's times, and return them: on the clock, and of CPU."""
    command, environment = [sys.executable, "-c", FIT, file], os.environ | environment
    printed = subprocess.check_output(command, cwd=checkout, env=environment)
    wall, cpu, mismatch = map(float, printed.split())
    print(f"{label:16}{wall:7.1f} s, {cpu:6.1f} CPU s, mismatch {mismatch:.2f}", flush=True)
    return np.array([wall, cpu])


def beside_busy_processes(file):
    with ExitStack() as stack:
        for _ in range(2):
            busy = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            stack.callback(busy.kill)
        one, two = (fit(f"busy, {n} thread(s)", file, OMP_NUM_THREADS=n) for n in "12")
    print(f"two threads take {two[0] / one[0]:.2f} of the time of one")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", nargs="?", default=PHOTOGRAPH)
    parser.add_argument("--patch", type=int, default=8)
    parser.add_argument("--release", help="a checkout of 0.1.0")
    parser.add_argument("--busy", action="store_true")
    args = parser.parse_args()
    describe_machine()
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "patches.npy")
        np.save(file, isingprior.load_patches(args.folder, args.patch))
        if args.busy:
            beside_busy_processes(file)
        else:
            ours = fit("ours", file)
            if args.release:
                wall, cpu = fit("release 0.1.0", file, args.release) / ours
                print(f"{wall:.1f}× by the clock, {cpu:.1f}× by CPU time")
