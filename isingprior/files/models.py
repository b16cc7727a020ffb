"""A model's file: an .npz with `w` and `h`, and whatever else is known of the model."""

import math
from dataclasses import fields
from typing import Any

import numpy as np

from escher_ising.backend import Array, device_module, to_host
from escher_ising.errors import InputError, require
from escher_ising.files import PathLike, load_arrays, read_npz, save_arrays
from isingprior.analysis.statistics import MOST_TRIPLETS, statistics_of
from isingprior.learned import LearnedModel
from isingprior.model import IsingModel
from isingprior.moments import sum_moments
from isingprior.spins import signs

KIND, VERSION = "isingprior model", 2
SCALARS = {"method": str, "samples": int, "patch": int, "burn_in": int}
SCALARS |= {"mismatch": float, "prior_width": float}


def save_model(path: PathLike, model: IsingModel, examples: bool = False) -> None:
    """Each field is stored under its own name.

    The examples are rows of the data, which may be private. Only their statistics are stored,
    unless `examples` is true; then they are, too, at one bit a spin.
    """
    values = {field.name: getattr(model, field.name) for field in fields(model)}
    if (rows := values.pop("examples", None)) is not None:
        statistics = statistics_of(rows)
        values |= {"data_triplets": statistics.triplets, "data_up_counts": statistics.up_counts}
        values["examples"] = np.packbits(to_host(rows) > 0, axis=1) if examples else None
    save_arrays(path, KIND, VERSION, {name: x for name, x in values.items() if x is not None})


def load_model(path: PathLike, device: str = "cpu") -> LearnedModel:
    """A file from `save_model`, or any .npz file with `w` and `h`."""
    xp, arrays = device_module(device), read_npz(path)
    is_first_version = "format" in arrays and np.array_equal(arrays.get("version", 0), 1)
    if "format" in arrays:
        arrays = load_arrays(path, KIND, VERSION)
    require({"w", "h"} <= arrays.keys(), f"{path}: not a model: it must hold the arrays w and h")
    try:
        model = IsingModel(arrays["w"], arrays["h"])
        known = _what_is_known(arrays, model.size)
    except (ValueError, TypeError) as error:
        raise InputError(f"{path}: not a sound model: {error}") from error
    if is_first_version:
        known |= _added_since_version_1(model, known)
    known |= {name: xp.asarray(x) for name, x in known.items() if isinstance(x, np.ndarray)}
    return LearnedModel(xp.asarray(model.w), xp.asarray(model.h), **known)


def _what_is_known(arrays: dict[str, Array], size: int) -> dict[str, Any]:
    known = {name: kind(arrays[name].item()) for name, kind in SCALARS.items() if name in arrays}
    for name, count in (("names", size), ("notes", -1)):
        if name in arrays:
            known[name] = tuple(map(str, arrays[name].reshape(count)))
    if "spelling" in arrays:
        known["spelling"] = tuple((str(a), str(b)) for a, b in arrays["spelling"].reshape(size, 2))
    require(known.get("patch") in (None, size**0.5), "its patch does not fit w")
    for name, shape in _shapes(size).items():
        if name in arrays:
            known[name] = arrays[name].astype(float).reshape(shape)
    if "examples" in arrays:
        bits = arrays["examples"]
        require(bits.size and bits.shape[1:] == (-(-size // 8),), "its examples do not fit w")
        known["examples"] = signs(np.unpackbits(bits, axis=1, count=size))
    return known


def _shapes(size: int) -> dict[str, tuple[int, ...]]:
    by_pair = ["w_error", "data_pairs", "data_together", "data_means_together"]
    triplets = min(math.comb(size, 3), MOST_TRIPLETS)
    shapes: dict[str, tuple[int, ...]] = dict.fromkeys(by_pair, (size, size))
    shapes |= dict.fromkeys(["h_error", "zero_one_error", "data_means"], (size,))
    return shapes | {"data_triplets": (triplets,), "data_up_counts": (size + 1,)}


def _added_since_version_1(model: IsingModel, known: dict[str, Any]) -> dict[str, Any]:
    """There, a square model without names was one of patches and had examples, not moments."""
    added: dict[str, Any] = {"patch": None if "names" in known else model.side}
    if "examples" in known:
        moments = sum_moments(known["examples"])
        added |= {"data_means": moments.mean, "data_pairs": moments.pairs}
    return added
