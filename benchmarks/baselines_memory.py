"""The peak memory of predicting the paper's 204,000 test views, which would take 13 GB at once.

python benchmarks/baselines_memory.py [fourier|words|eschernet101|eschernet102] [--test 12000]
"""

import argparse
import resource
import time

from timing import describe_machine

from escher101 import EscherNet
from escher101.evaluation import Confusion
from escher101.experiments.answers import answers, baseline_answers
from escher101.experiments.networks import weights_of
from escher101.experiments.samples import Sample
from escher101.network.model import SHIPPED

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "method", nargs="?", default="fourier", choices=["fourier", "words", *SHIPPED]
    )
    parser.add_argument("--test", type=int, default=12_000, help="patterns of each group")
    args = parser.parse_args()
    describe_machine()
    test, start = Sample(args.test, seed=(0,)), time.perf_counter()
    if args.method in SHIPPED:
        counts = answers(weights_of(EscherNet.pretrained(args.method)), test)["counts"]
    else:
        (counts,) = baseline_answers(args.method, 500, Sample(100, seed=(1,)), test)["counts"]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    print(f"{args.method}: {Confusion(counts).summary}")
    print(f"{time.perf_counter() - start:.0f} s, peak memory {peak:.2f} GB")
