"""EscherNet 101 and 102 beside PyTorch: training, inference, memory, and the cost of data.

Both sides compute in float32, and PyTorch runs at its best: pooling before ReLU, ReLU in place,
and fused SGD. On a CPU it has its channels last, and for inference the quicker of eager and
`torch.compile` with frozen weights. On a GPU it is eager, with the quicker layout, cuDNN's own
tuning, and no TF32.
Both sides step by SGD, whatever the network.
"""

import argparse
import subprocess
import sys
from dataclasses import replace

import numpy as np
import torch
from gpu import describe_gpu, finished
from timing import best_times, compare, describe_machine
from torch import nn

from escher101 import EscherNet, InputError
from escher101.network.training.data import GeneratedData
from escher101.network.training.loop import Training
from escher101.network.training.recipes import PRESETS
from escher_ising.backend import DEVICES, device_module

RATE = 1e-4
LAYOUTS = {"cpu": [torch.channels_last], "cuda": [torch.channels_last, torch.contiguous_format]}
PEAK_MEMORY = """
import re, tempfile, escher101.cli
with tempfile.TemporaryDirectory() as out:
    assert escher101.cli.main(["train", "--preset=paper", "--steps=2", "--out", out]) == 0
print(re.search(r"VmHWM:\\s+(\\d+)", open("/proc/self/status").read())[1])
"""


class Products(nn.Module):
    def forward(self, x):
        left, right = x.chunk(2, dim=1)
        return left * right


def peer_101():
    return nn.Sequential(
        *(nn.Conv2d(1, 32, 7), nn.ReLU(True), nn.Conv2d(32, 32, 7)),
        *(nn.MaxPool2d(2), nn.ReLU(True)),
        *(nn.Conv2d(32, 64, 3), nn.ReLU(True), nn.Conv2d(64, 64, 3)),
        *(nn.MaxPool2d(2), nn.ReLU(True)),
        *(nn.Flatten(), nn.Linear(27 * 27 * 64, 512), nn.ReLU(True), nn.Linear(512, 17)),
    )


def peer_102():
    return nn.Sequential(
        *(nn.Conv2d(1, 80, 7, stride=2), Products(), nn.Conv2d(40, 64, 3)),
        *(nn.MaxPool2d(2), nn.ReLU(True)),
        *(nn.Conv2d(64, 96, 3), nn.ReLU(True), nn.Conv2d(96, 96, 3), nn.ReLU(True)),
        *(nn.Conv2d(96, 96, 3), nn.ReLU(True), nn.Conv2d(96, 192, 1), nn.ReLU(True)),
        *(nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.BatchNorm1d(192)),
        *(nn.Linear(192, 256), nn.ReLU(True), nn.Linear(256, 17)),
    )


NETWORKS = {"101": ("paper", peer_101), "102": ("products", peer_102)}


def peer_and_input(views, device, layout, network):
    peer = NETWORKS[network][1]()
    x = torch.from_numpy((views - views.mean()) / views.std())[:, None]
    return peer.to(device, memory_format=layout), x.to(device, memory_format=layout)


def peer_training(views, labels, device, layout, network):
    peer, x = peer_and_input(views, device, layout, network)
    peer.train(len(views) > 1)  # batch norm needs two
    sgd = torch.optim.SGD(peer.parameters(), RATE, momentum=0.9, nesterov=True, fused=True)
    y = torch.from_numpy(labels).to(device)

    def step():
        sgd.zero_grad()
        nn.functional.cross_entropy(peer(x), y).backward()
        sgd.step()

    return step


def peer_inference(views, device, layout, compiled=False, network="101"):
    peer, x = peer_and_input(views, device, layout, network)
    peer.eval()
    if compiled:
        peer = torch.compile(peer, dynamic=False, options={"freezing": True})
    return lambda: peer(x)


def race(label, ours, peers, args, rounds):
    """Ours against the quickest of the peers."""
    peers = [finished(peer, args.peer_device) for peer in peers]
    times = best_times(*peers, rounds=3) if len(peers) > 1 else [0]
    compare(label, finished(ours, args.device), peers[np.argmin(times)], rounds)


def time_batch(network, batch, args):
    rng, xp, where = np.random.default_rng(0), device_module(args.device), args.peer_device
    views, labels = rng.random((batch, 128, 128), np.float32), rng.integers(17, size=batch)
    net = EscherNet(architecture=NETWORKS[network][0], device=args.device)
    recipe = replace(PRESETS["paper"], clip=None)  # as the peer steps
    training, x = Training(net, recipe, data=None), xp.asarray(views)
    rounds = 20 if args.device == "cuda" else max(3, 200 // max(batch, 10))

    def step():
        training.update(net.loss_and_gradients(x, labels, training=batch > 1)[1], RATE)

    peers = [peer_training(views, labels, where, layout, network) for layout in LAYOUTS[where]]
    race(f"{network}: training step, batch of {batch}", step, peers, args, rounds)
    with torch.no_grad():
        peers = [peer_inference(views, where, layout, False, network) for layout in LAYOUTS[where]]
        if where == "cpu":
            peers.append(peer_inference(views, where, torch.channels_last, True, network))
        race(f"{network}: inference, batch of {batch}", lambda: net.logits(x), peers, args, rounds)


def time_data(device):
    """Over a whole shard of patterns, so that generating them counts."""
    recipe, net = PRESETS["paper"], EscherNet(device=device)
    steps, phase = 17 * 500 // recipe.batch, recipe.phase(0)
    batch = GeneratedData(recipe, device=device).batch(0, phase)

    def make_batches():
        data = GeneratedData(recipe, device=device)
        for step in range(steps):
            data.batch(step, phase)

    jobs = make_batches, lambda: net.loss_and_gradients(*batch)
    data_time, step_time = best_times(*(finished(job, device) for job in jobs), rounds=2)
    print(f"generating and augmenting: {data_time / steps / step_time:.1%} of a step of 250")


def measure_memory():
    done = subprocess.run([sys.executable, "-c", PEAK_MEMORY], capture_output=True, check=True)
    print(f"peak memory of training at batch 250: {int(done.stdout.split()[-1]) * 1024e-9:.2f} GB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("batches", nargs="*", type=int, default=[1, 50, 250])
    parser.add_argument("--networks", nargs="+", choices=NETWORKS, default=list(NETWORKS))
    parser.add_argument("--speed-only", action="store_true", help="leave out data and memory")
    parser.add_argument("--device", choices=DEVICES, default="cpu")
    parser.add_argument("--peer-device", choices=DEVICES, help="default: the same")
    args = parser.parse_args()
    args.peer_device = args.peer_device or args.device
    describe_machine()
    if args.device == "cuda":
        describe_gpu()
    print(f"PyTorch {torch.__version__} on {args.peer_device}, {torch.get_num_threads()} threads")
    torch.backends.cudnn.benchmark = True
    torch.backends.cudnn.allow_tf32 = torch.backends.cuda.matmul.allow_tf32 = False
    for network in args.networks:
        for batch in args.batches:
            time_batch(network, batch, args)
    if not args.speed_only:
        time_data(args.device)
        if sys.platform == "linux" and args.device == "cpu":
            measure_memory()


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(str(error))
