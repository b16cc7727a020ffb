"""Each command from a cold start, on a small input, a usual one and one ten times larger.

python benchmarks/ising_commands.py [COMMAND...]

Each cell has the CPU seconds. The pictures are 1, 4 and 40 of 1.4 megapixels,
and the tables have 500 × 10, 5,000 × 30 and 50,000 × 30 cells.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from ising_data import PHOTOGRAPH, planted_spins
from PIL import Image

import isingprior

SIZES = {"small": (1, 500, 10), "usual": (4, 5000, 30), "large": (40, 50_000, 30)}
COMMANDS = (
    "dither photos --out dithered",
    "learn photos --method nmf --out nmf.npz",
    "learn photos --patch 8 --out prior.npz",
    "learn table.csv --out auto.npz --plot auto.png",
    "learn table.csv --method sparse --out sparse.npz",
    "learn table.csv --method plm --resamples 50 --out plm.npz",
    "score prior.npz photos",
    "score auto.npz table.csv",
    "export plm.npz",
    "sample prior.npz",
    "report auto.npz",
    "denoise noisy.png nmf.npz --out restored.png",
    "reproduce photos --no-mc --out paper",
)


def write_inputs(folder, pictures, rows, spins):
    rng = np.random.default_rng(0)
    (folder / "photos").mkdir(parents=True)
    with Image.open(PHOTOGRAPH) as photograph:
        for k in range(pictures):
            view = photograph.rotate(47 * k, Image.Resampling.BICUBIC).crop((76, 120, 436, 480))
            view.resize((1200, 1200)).save(folder / "photos" / f"{k}.jpg", quality=90)
        white = isingprior.dither(photograph.resize((round(500 * pictures**0.5),) * 2)) > 0
    Image.fromarray(white ^ (rng.random(white.shape) < 0.1)).save(folder / "noisy.png")
    np.savetxt(folder / "table.csv", planted_spins(spins, rows) > 0, fmt="%d", delimiter=",")


def cost(command, folder):
    words = [sys.executable, "-m", "isingprior", *command.split()]
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(words, cwd=folder, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit((folder / "log").read_text())
    return f"{usage.ru_utime + usage.ru_stime:8.1f}"


if __name__ == "__main__":
    wanted = {"learn", *sys.argv[1:]}  # the others need its models
    with tempfile.TemporaryDirectory() as scratch:
        for name, size in SIZES.items():
            write_inputs(Path(scratch, name), *size)
        print(f"{'':58}" + "".join(f"{name:>8}" for name in SIZES))
        for command in COMMANDS:
            if not sys.argv[1:] or command.split()[0] in wanted:
                costs = (cost(command, Path(scratch, name)) for name in SIZES)
                print(f"{command:58}" + "".join(costs), flush=True)
