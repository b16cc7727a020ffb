"""`classify` beside EscherNet 101 in PyTorch on one image; the command on a large photograph."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import torch
from network import peer_inference
from pictures import drawn, photographed
from PIL import Image
from timing import best_times, compare, describe_machine

import escher101

CLASSIFY_AND_MEASURE = """
import re, sys, escher101.cli
escher101.cli.main(["classify", "--json", sys.argv[1]])
print(re.search(r"VmHWM:\\s+(\\d+)", open("/proc/self/status").read())[1])
"""


@torch.no_grad()
def time_views():
    views = escher101.augment(escher101.generate("all", 3, seed=7), seed=8)
    peers = [peer_inference(views[:1], "cpu", torch.channels_last, compiled) for compiled in (0, 1)]
    peer = peers[np.argmin(best_times(*peers, rounds=10))]
    for method in ("robust", "umethod"):
        compare(
            f"{method}, {len(views)} patterns of 128 × 128, one by one",
            lambda method=method: [escher101.classify(view, method) for view in views],
            lambda: [peer() for _ in views],
        )


def time_photograph():
    rng = np.random.default_rng(0)
    small = Image.fromarray(photographed(drawn("p4g", rng), rng))
    large = np.asarray(small.resize((6000, 6000), Image.Resampling.BICUBIC))[:4000]
    grainy = (large + rng.integers(-8, 9, large.shape, np.int16)).clip(0, 255).astype(np.uint8)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "photo.jpg"
        Image.fromarray(grainy).save(path, quality=92)
        start = time.perf_counter()
        output = subprocess.check_output([sys.executable, "-c", CLASSIFY_AND_MEASURE, path])
        seconds, gigabytes = time.perf_counter() - start, int(output.split()[-1]) * 1024e-9
    assert b'"group": "p4g"' in output
    print(f"the command on a 24-megapixel JPEG: {seconds:.1f} s, {gigabytes:.2f} GB")


if __name__ == "__main__":
    describe_machine()
    time_views()
    if sys.platform == "linux":
        time_photograph()
