"""Our code on a GPU, beside the same code on the CPU as its peer. It needs an NVIDIA card.

Each job's input is already on its device, and the clock stops when the GPU has finished.
"""

import argparse
import math
import sys
import traceback
from functools import partial

import numpy as np
from ising_data import dense_model
from timing import best_times, describe_machine

import escher101
import isingprior
from escher101.baselines.ecoc import fit_ecoc
from escher101.baselines.kmeans import kmeans
from escher101.baselines.methods import train_fourier
from escher101.inspection.tsne import tsne
from escher101.network.training.loop import Training
from escher101.network.training.recipes import PRESETS
from escher_ising.backend import device_module


def describe_gpu():
    cupy = device_module("cuda")
    name = cupy.cuda.runtime.getDeviceProperties(0)["name"].decode()
    print(f"{name}; CuPy {cupy.__version__}")


def finished(job, device):
    """The job, made to wait for the whole GPU, whichever library gave it the work."""
    if device == "cpu":
        return job
    return lambda: (job(), device_module(device).cuda.Device().synchronize())


def noise(device, *shape):
    return device_module(device).asarray(np.random.default_rng(0).random(shape, np.float32))


def model_on(device, size):
    model, xp = dense_model(size), device_module(device)
    return isingprior.IsingModel(xp.asarray(model.w), xp.asarray(model.h))


def generating(count, device):
    return lambda: escher101.augment(escher101.generate("p4g", count, device=device))


def training(count, device):
    net, views = escher101.EscherNet(device=device), noise(device, count, 128, 128)
    run, labels = Training(net, PRESETS["paper"], data=None), np.arange(count) % 17
    return lambda: run.update(net.loss_and_gradients(views, labels)[1], rate=1e-4)


def inference(count, device):
    return partial(escher101.EscherNet(device=device).logits, noise(device, count, 128, 128))


def fourier_baseline(count, device):
    patterns = escher101.generate("all", max(count // 17, 2), device=device)
    return partial(train_fourier, escher101.augment(patterns), patterns.labels)


def predicting(count, device):
    known = max(count // 100, 34)
    svm = fit_ecoc(noise(device, known, 500), np.arange(known) % 17, penalty=4, width=9)
    return partial(svm.predict, noise(device, count, 500))


def clustering(count, device):
    return partial(kmeans, noise(device, count, 64), math.ceil(count / 100))


def embedding(count, device):
    return partial(tsne, noise(device, max(count, 40), 50), steps=min(count, 1000))


def dithering(count, device):
    return partial(isingprior.dither, noise(device, count, 6000))


def sampling(size, sweeps, count, device):
    return partial(isingprior.sample, model_on(device, size), count, sweeps)


def learning(method, size, count, device):
    """From spins that tend to agree with the one before them."""
    up = np.random.default_rng(0).integers(2, size=(count, size + 1), dtype=np.int8)
    spins = device_module(device).asarray(2 * (up[:, 1:] & up[:, :-1]) - 1)
    return partial(isingprior.learn, spins, method)


# By name: a label, its count, and the function from a count and a device to the job
JOBS = {
    "generate": ("generate and augment {:,} patterns", 8500, generating),
    "train": ("EscherNet 101, a training step of {:,}", 250, training),
    "infer": ("EscherNet 101, inference of {:,}", 500, inference),
    "tune": ("the Fourier baseline, from {:,} views", 1700, fourier_baseline),
    "predict": ("an SVM's answers for {:,} points", 200_000, predicting),
    "kmeans": ("k-means of {:,} points, 100 to a centre", 50_000, clustering),
    "tsne": ("t-SNE of {:,} points", 3400, embedding),
    "dither": ("dither 6,000 × {:,} pixels", 4000, dithering),
    "sweep64": ("50 sweeps of {:,} chains of 64 spins", 65_536, partial(sampling, 64, 50)),
    "sweep1024": ("5 sweeps of {:,} chains of 1,024 spins", 16_384, partial(sampling, 1024, 5)),
    "nmf": ("mean field, {:,} samples of 256 spins", 500_000, partial(learning, "nmf", 256)),
    "plm": ("pseudo-likelihood, {:,} of 256 spins", 100_000, partial(learning, "plm", 256)),
}


def chosen_jobs(jobs, description):
    """The label, the count and the maker of each job that the command line asks for."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("jobs", nargs="*", help=f"of {', '.join(jobs)}; default: all")
    parser.add_argument("--scale", type=float, default=1, help="a factor on every count")
    args = parser.parse_args()
    if unknown := set(args.jobs) - set(jobs):
        parser.error(f"unknown job {min(unknown)!r}")
    for label, full_count, make in map(jobs.get, args.jobs or jobs):
        count = math.ceil(args.scale * full_count)
        yield label.format(count), count, make


def race(label, count, make):
    (gpu,) = best_times(finished(make(count, "cuda"), "cuda"), rounds=2)  # the first compiles
    (cpu,) = best_times(job := make(count, "cpu"), rounds=1)
    if cpu < 1:  # so short that filling the caches may count
        cpu = min(cpu, *best_times(job, rounds=1))
    print(f"{label:48}{gpu * 1e3:10,.1f}{cpu * 1e3:10,.1f}{cpu / gpu:8.1f}×", flush=True)


def main():
    jobs, failed = list(chosen_jobs(JOBS, __doc__)), []
    describe_machine()
    describe_gpu()
    print(f"{'':48}{'GPU, ms':>10}{'CPU, ms':>10}")
    for label, count, make in jobs:
        try:
            race(label, count, make)
        except Exception:  # such as a lack of memory, which says nothing of the other jobs
            traceback.print_exc()
            failed.append(label)
    if failed:
        sys.exit(f"failed: {'; '.join(failed)}")


if __name__ == "__main__":
    try:
        main()
    except escher101.InputError as error:
        sys.exit(str(error))
