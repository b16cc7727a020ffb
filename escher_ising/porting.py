"""Reference cases for a port to another language: ours go out as JSON, and its outputs come in."""

import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from escher_ising.backend import Array
from escher_ising.errors import InputError, require
from escher_ising.files import exists, read_npz, write_text
from escher_ising.reference import VERSION, Case, Difference, differences, load_case, manifest_entry


def exported_file(case: Case, folder: Path) -> Path:
    return folder / f"{case.name}.reference.json"


def export_case(case: Case, stored: Path, folder: Path) -> Path:
    """Write the case with its arrays as nested lists. No digit is lost."""
    inputs, outputs = (
        {name: _described(array) for name, array in arrays.items()}
        for arrays in load_case(case, stored)
    )
    content = {"version": VERSION, **manifest_entry(case), "inputs": inputs, "outputs": outputs}
    path = exported_file(case, folder)
    write_text(path, json.dumps(content) + "\n")
    return path


def _described(array: Array) -> dict[str, object]:
    return {"type": array.dtype.name, "shape": array.shape, "values": array.tolist()}


def ported_file(case: Case, folder: Path) -> Path | None:
    """The file that holds the port's outputs for this case, if there is one."""
    paths = [folder / f"{case.name}{suffix}" for suffix in (".json", ".npz")]
    found = [path for path in paths if exists(path)]
    require(len(found) < 2, f"{paths[0]}: there is an .npz of this name too: keep one of them")
    return found[0] if found else None


def ported_differences(case: Case, stored: Path, path: Path) -> list[Difference]:
    """The port's outputs against ours. Whatever else its file holds is passed over.

    Axes of length 1 do not count, since many languages cannot tell a number from a list of one.
    """
    expected = load_case(case, stored)[1]
    found = _read_outputs(path, expected)
    return differences(
        {name: found[name].squeeze() for name in expected if name in found},
        {name: array.squeeze() for name, array in expected.items()},
    )


def _read_outputs(path: Path, names: Iterable[str]) -> dict[str, Array]:
    if path.suffix == ".npz":
        return {name.removeprefix("out."): array for name, array in read_npz(path).items()}
    try:
        content = json.loads(path.read_bytes())
        require(isinstance(content, dict), "the outputs have no names")
        return {name: np.asarray(content[name]) for name in names if name in content}
    except ValueError as error:
        raise InputError(f"{path}: not a JSON object of rectangular arrays ({error})") from error
