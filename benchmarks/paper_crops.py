"""The paper's network and recipe on 64-pixel crops, at a fifth of the cost: for its open settings.

python benchmarks/paper_crops.py --momentum 0.98 --steps 500
"""

import argparse

import numpy as np

from escher101.network.backpropagation import named
from escher101.network.eschernet101 import dense, paper
from escher101.network.fast import batches
from escher101.network.initialisation import glorot, initialise
from escher101.network.sgd import sgd_step
from escher101.network.training.data import GeneratedData
from escher101.network.training.recipes import Phase, Recipe
from escher_ising.backend import DEVICES, device_module

CROP, LAST_MAP = 64, 11


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--momentum", type=float, required=True)
    parser.add_argument("--batch", type=int, default=250)
    parser.add_argument("--steps", type=int, default=500)
    parser.add_argument("--every", type=int, default=25, help="steps between lines")
    parser.add_argument("--device", choices=DEVICES, default="cpu")
    args = parser.parse_args()
    layers = paper(17)
    layers[-3] = dense("dense1", LAST_MAP**2 * 64, 512)
    initialise(layers, glorot, np.random.default_rng(0))
    xp = device_module(args.device)
    layers = [layer.moved(xp, np.float32) for layer in layers]
    parameters = {k: v for layer in layers for k, v in named(layer, layer.parameters).items()}
    velocities = {name: xp.zeros_like(array) for name, array in parameters.items()}
    recipe = Recipe("paper", args.steps, args.batch, rates=(0.01,), patterns=600)
    data = GeneratedData(recipe, device=args.device)
    losses = []
    for step in range(1, args.steps + 1):
        views, labels = data.batch(step - 1, Phase(1, CROP))
        loss, gradients = batches.loss_and_gradients(layers, views, labels)
        sgd_step(parameters, velocities, gradients, 0.01, args.momentum)
        losses.append(loss)
        if step % args.every == 0:
            alive, loss = float((gradients["dense1.bias"] != 0).mean()), np.mean(losses)
            print(f"step {step}: loss {loss:.4f}, {alive:.0%} alive", flush=True)
            losses.clear()


if __name__ == "__main__":
    main()
