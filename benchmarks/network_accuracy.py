"""The accuracy of the trained networks, or of weights files, on patterns from other seeds."""

import argparse
from pathlib import Path

import numpy as np

from escher101 import GROUPS, augment, generate
from escher101.network.model import SHIPPED, EscherNet
from escher101.network.pictures import random_view, read_square
from escher101.network.training.mixtures import PAPER_PATTERNS, PAPER_VIEWS
from escher_ising.backend import DEVICES, to_host
from escher_ising.threads import chunks

# name: the options of `generate`, and those of `augment`
TESTS = {
    "the paper's test": ({}, PAPER_VIEWS),
    "2 to 8 cycles": ({}, {"cycles": (2, 8)}),
    "scrambled controls called p1": ({"scramble": True}, PAPER_VIEWS),
    "each pattern's own spectrum": ({"spectrum": "own"}, PAPER_VIEWS),
    "upright, at 4 cycles": ({}, {"turn": None, "shift": None, "cycles": 4}),
    "upright and shifted, at 4 cycles": ({}, {"turn": None, "cycles": 4}),
    "upright and shifted, at 4 to 8": ({}, PAPER_VIEWS | {"turn": None}),
    **{f"a blur of {blur}": ({"blur": blur}, PAPER_VIEWS) for blur in (0.4, 1, 2)},
}


def generated(count, seed, device, made, viewed):
    """Views and their labels, some at a time."""
    patterns = generate("all", count, seed, device=device, **PAPER_PATTERNS, **made)
    for part in chunks(len(patterns), 500):
        yield augment(patterns[part], (*seed, part.start), **viewed), patterns.labels[part]


def of_samples(count, seed, paths):
    rng = np.random.default_rng(seed)
    for path in paths:
        picture, label = read_square(path), GROUPS.index(path.parent.name)
        yield np.stack([random_view(picture, own) for own in rng.random((count, 4))]), label


def report(test, net, batches):
    hits = np.concatenate(
        [to_host(net.logits(x).argmax(axis=1) == labels) for x, labels in batches]
    )
    error = np.sqrt(hits.var() / len(hits))
    print(f"  {test:34} {hits.mean():7.2%} ± {error:.2%} of {len(hits):,}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("networks", nargs="*", default=list(SHIPPED))
    add("--count", type=int, default=100, help="patterns of each group, and views of each sample")
    add("--seed", type=int, default=2024)
    add("--samples", nargs="+", type=Path, help="of 8 × 8 cells, each in a folder named by group")
    add("--device", choices=DEVICES, default="cpu")
    args = parser.parse_args()
    for name in args.networks:
        print(name)
        net = EscherNet.stored(name, args.device)
        if args.samples:
            report("views of the samples", net, of_samples(args.count, args.seed, args.samples))
        for index, (test, options) in enumerate(TESTS.items()):
            report(test, net, generated(args.count, (args.seed, index), args.device, *options))


if __name__ == "__main__":
    main()
