"""Reference outputs: a small stored case for each algorithm, and the check against it.

A case's file holds its inputs, random numbers included, as `in.NAME`, and its outputs as
`out.NAME`. The check computes the outputs again from the stored inputs.
"""

import importlib.metadata
import json
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from escher_ising.backend import Array, device_module, to_host
from escher_ising.files import load_arrays, save_arrays, write_json

KIND, VERSION = "escher-ising reference", 1


@dataclass(frozen=True)
class Case:
    name: str  # "package.algorithm", and the name of the file
    about: str
    source: str  # the section of the paper
    vouched_by: str  # the test that checks the mathematics independently: "file::function"
    tolerance: float  # on the largest difference, relative to each output's largest magnitude
    reason: str  # why that tolerance
    inputs: Callable[[np.random.Generator], Mapping[str, Any]]  # used only to rewrite the case
    compute: Callable[..., Mapping[str, Any]]  # from the inputs, by name, to the outputs
    recipe: str  # for a port: the functions, their settings, and each `output` by name


class Difference(NamedTuple):
    name: str  # of an array
    error: float  # see `relative_error`
    how: str  # in words that follow the name


def reference_folder() -> Path:
    """`reference_outputs/` in a checkout, or the copy that was installed with the package."""
    for beside in (".", "share/escher-ising"):  # the second is where `pip --target` puts it
        if (folder := Path(__file__).parent.parent / beside / "reference_outputs").is_dir():
            return folder
    installed = importlib.metadata.files("escher-ising") or []
    manifest = next(file for file in installed if file.match("reference_outputs/manifest.json"))
    return Path(manifest.locate()).resolve().parent


def load_case(case: Case, folder: Path) -> tuple[dict[str, Array], dict[str, Array]]:
    """The stored inputs and outputs."""
    arrays = load_arrays(folder / f"{case.name}.npz", KIND, VERSION)
    inputs = {name[3:]: array for name, array in arrays.items() if name.startswith("in.")}
    outputs = {name[4:]: array for name, array in arrays.items() if name.startswith("out.")}
    return inputs, outputs


def case_differences(case: Case, folder: Path, device: str = "cpu") -> list[Difference]:
    """Today's outputs, from the stored inputs, against the stored outputs."""
    xp = device_module(device)
    inputs, expected = load_case(case, folder)
    found = case.compute(**{name: xp.asarray(array) for name, array in inputs.items()})
    return differences({name: to_host(array) for name, array in found.items()}, expected)


def differences(found: Mapping[str, Array], expected: Mapping[str, Array]) -> list[Difference]:
    """One for each name on either side."""

    def difference(name: str) -> Difference:
        if name not in found or name not in expected:
            return Difference(name, math.inf, "is new" if name in found else "is missing")
        if found[name].shape != expected[name].shape:
            shapes = f"has the shape {found[name].shape}, not {expected[name].shape}"
            return Difference(name, math.inf, shapes)
        error = relative_error(found[name], expected[name])
        how = f"is off by {error:.1e}" if error < math.inf else "does not hold finite numbers"
        return Difference(name, error, how)

    return [difference(name) for name in dict.fromkeys([*expected, *found])]


def relative_error(found: Array, expected: Array) -> float:
    """max |found − expected| / max |expected|; infinite for another shape or a NaN."""
    is_numeric = found.dtype.kind in "biufc"
    if found.shape != expected.shape or not (is_numeric and np.isfinite(found).all()):
        return math.inf
    difference = np.abs(found.astype(np.complex128) - expected).max(initial=0)
    return float(difference / (np.abs(expected.astype(np.complex128)).max(initial=0) or 1))


def rewrite_case(case: Case, folder: Path) -> list[Difference]:
    """Store the case afresh, and its entry in the manifest. Gives what changed in its file."""
    inputs = {name: np.asarray(x) for name, x in case.inputs(np.random.default_rng(0)).items()}
    arrays = {f"in.{name}": array for name, array in inputs.items()}
    arrays |= {f"out.{name}": np.asarray(x) for name, x in case.compute(**inputs).items()}
    path = folder / f"{case.name}.npz"
    before = load_arrays(path, KIND, VERSION) if path.exists() else {}
    save_arrays(path, KIND, VERSION, {name: x.copy(order="C") for name, x in arrays.items()})

    manifest = folder / "manifest.json"
    cases = json.loads(manifest.read_bytes())["cases"] if manifest.exists() else {}
    cases[case.name] = manifest_entry(case)
    write_json(manifest, {"version": VERSION, "cases": dict(sorted(cases.items()))})
    return differences(arrays, before)


def manifest_entry(case: Case) -> dict[str, Any]:
    fields = ("about", "source", "vouched_by", "tolerance", "reason", "recipe")
    return {field: getattr(case, field) for field in fields}
