"""Reference cases: the real architectures, and the shipped networks with their weights."""

from functools import partial
from typing import Any

import numpy as np

from escher101.classifier import classify
from escher101.groups import GROUPS
from escher101.network.architectures import ARCHITECTURES
from escher101.network.model import SHIPPED, EscherNet
from escher101.patterns.augmentation import augment
from escher101.references.pictures import as_bytes
from escher101.stimuli.sets import generate
from escher_ising.backend import Array, array_module, device_of
from escher_ising.reference import Case

POOL = 4099  # a prime, so that no two filters of a layer are the same


def _views(rng: np.random.Generator, **options: Any) -> dict[str, Array]:
    return {"views": as_bytes(augment(generate(["pg", "p31m"]), **options))}


def _views_and_pool(rng: np.random.Generator, **options: Any) -> dict[str, Array]:
    return _views(rng, **options) | {"pool": rng.standard_normal(POOL, "f4")}


def _filled(architecture: str, pool: Array, **options: Any) -> EscherNet:
    """24 million weights are too many to store, so each array repeats the same few numbers."""
    xp = array_module(pool)
    net = EscherNet(None, architecture=architecture, device=device_of(pool), **options)
    pool = pool.astype(net.dtype)
    for array in net.arrays.values():
        scale = (2 * array.shape[-1] / array.size) ** 0.5 if array.ndim > 1 else 0.1
        array += xp.tile(scale * pool, array.size // POOL + 1)[: array.size].reshape(array.shape)
    return net


def _forward(architecture: str, views: Array, pool: Array) -> dict[str, Array]:
    return {"logits": _filled(architecture, pool).logits(views)}


def _backward(views: Array, labels: Array, pool: Array) -> dict[str, Any]:
    """In float32, some of a million ReLUs would be so near zero that rounding opened them."""
    outputs: dict[str, Any] = {}
    for architecture in ("tied", "products"):
        net = _filled(architecture, pool, dtype=np.float64)
        outputs[f"{architecture}.loss"], gradients = net.loss_and_gradients(views, labels)
        outputs |= {f"{architecture}.{name}": abs(x).mean() for name, x in gradients.items()}
    return outputs


def _logits(name: str, views: Array) -> dict[str, Array]:
    return {"logits": EscherNet.pretrained(name, device_of(views)).logits(views)}


def _pictures(rng: np.random.Generator) -> dict[str, Array]:
    """One that a network sees as it is, and one that is first drawn anew."""
    turned = augment(generate("pmg"), turn=33, cycles=5)[0]
    return {"turned": as_bytes(turned), "upright": as_bytes(generate("p4g").images(150)[0])}


def _answers(name: str, turned: Array, upright: Array) -> dict[str, Any]:
    answers = [classify(picture, name) for picture in (turned, upright)]
    return {
        "groups": [[found.group == group for group in GROUPS] for found in answers],
        "confidences": [found.confidence for found in answers],
        "log_ranking": np.log([answers[0].ranking[group] for group in GROUPS]),
    }


FAST = 2e-4, "float32, through the fast convolution's transforms"
CASES = [
    *(
        Case(
            f"escher101.architecture_{name}",
            f"the logits of the whole {name!r} network",
            "EscherNet 101, §3" if name == "paper" else "ours",
            "tests/test_oracles.py::test_an_architecture_is_its_formula",
            *FAST,
            _views_and_pool,
            partial(_forward, name),
            recipe="`network/model.py::EscherNet`. Each array is `pool`, repeated to its size, "
            "times √(2 / fan-in) for a weight and 0.1 for a vector; gains and variances are 1 "
            "more. `logits`.",
        )
        for name in ARCHITECTURES
    ),
    Case(
        "escher101.architecture_gradients",
        "the loss, and the size of each gradient, in the whole 'tied' and 'products' networks",
        "ours",
        "tests/test_escher101/network/test_model.py::"
        "test_every_gradient_agrees_with_finite_differences",
        1e-9,
        "float64, through the fast convolution's transforms",
        lambda rng: _views_and_pool(rng, size=64) | {"labels": np.array([3, 14])},
        _backward,
        recipe="`network/model.py::EscherNet`. The networks of the cases `architecture_tied` and "
        "`architecture_products`, in float64. `tied.*`, `products.*`: the mean cross-entropy, and "
        "the mean magnitude of each parameter's gradient.",
    ),
    *(
        Case(
            f"escher101.{name}",
            f"the logits of the shipped {name} for two views",
            "EscherNet 101, §3" if name == "eschernet101" else "ours",
            "tests/test_escher101/network/test_trained.py::test_accuracy_on_new_patterns",
            *FAST,
            _views,
            partial(_logits, name),
            recipe="`network/model.py::EscherNet`. `logits`, with the weights in "
            "escher101/network/trained/.",
        )
        for name in SHIPPED
    ),
    *(
        Case(
            f"escher101.classify_{name}",
            f"the answers of {name} for a view, and for a picture that is drawn anew",
            "ours",
            "tests/test_oracles.py::test_a_network_names_planted_groups",
            0.01,
            "a view that is drawn anew has 8 bits, in which rounding can swap a few ranks",
            _pictures,
            partial(_answers, name),
            recipe="`classifier.py::classify`, `network_view.py::view_of`. For `turned` and "
            "`upright`: `groups`, one-hot, and `confidences`. `log_ranking`: the log probabilities "
            "for the first.",
        )
        for name in SHIPPED
    ),
]
