"""A run in one file, from which it goes on exactly as if it had never stopped.

It holds its whole recipe, so it resumes on the data that it began with, whatever the presets and
the generator's defaults are by then.
"""

import json
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

from escher101.network.checks import check_arrays
from escher101.network.layers import Arrays
from escher101.network.training.loop import Record, Training
from escher101.network.training.migration import settings_of_version_1
from escher101.network.training.mixtures import Mixture
from escher101.network.training.recipes import Phase, Recipe
from escher_ising.backend import array_module
from escher_ising.errors import InputError, require
from escher_ising.files import PathLike, load_arrays, save_arrays

KIND, VERSION = "escher101 checkpoint", 2


def save_checkpoint(path: PathLike, training: Training, settings: dict[str, Any]) -> None:
    """`settings` are the recipe's fields, and whatever else makes this the run that it is."""
    state = {
        "settings": settings,
        "step": training.step,
        "losses": training.losses,
        "log": [asdict(record) for record in training.log],
    }
    save_arrays(path, KIND, VERSION, {"state": json.dumps(state), **_live_arrays(training)})


@dataclass(frozen=True)
class Checkpoint:
    path: PathLike
    recipe: Recipe
    settings: dict[str, Any]
    step: int
    losses: list[float]
    log: list[Record]
    arrays: Arrays

    def restore(self, training: Training, settings: dict[str, Any]) -> None:
        """Bring a new run to the stored state, if it has the same settings."""
        for name, value in json.loads(json.dumps(settings)).items():
            stored = self.settings.get(name)
            how = (
                "other patterns or views"
                if name == "phases"
                else f"{name} {stored} and not {value}"
            )
            require(
                stored == value,
                f"{self.path}: this checkpoint is of another run, with {how}: "
                "repeat its command, or choose another folder",
            )
        live = _live_arrays(training)
        check_arrays(self.arrays, live, self.path)
        for name, array in live.items():
            array[...] = array_module(array).asarray(self.arrays[name])
        training.step, training.losses, training.log = self.step, self.losses, self.log


def load_checkpoint(path: PathLike) -> Checkpoint:
    arrays = load_arrays(path, KIND, VERSION)
    try:
        state = json.loads(str(arrays.pop("state")))
        settings, step, losses = dict(state["settings"]), int(state["step"]), list(state["losses"])
        settings = settings_of_version_1(settings) if "orthogonal" in settings else settings
        settings = {"balanced": False, "clip": None} | settings  # unless it says otherwise
        log = [Record(**record) for record in state["log"]]
        return Checkpoint(path, _recipe_in(settings), settings, step, losses, log, arrays)
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path}: damaged: the state of the run cannot be read") from error


def _recipe_in(settings: dict[str, Any]) -> Recipe:
    phases = tuple(
        Phase(own["until"], own["size"], Mixture(**own["patterns"]), Mixture(**own["views"]))
        for own in settings["phases"]
    )
    stored = {field.name: settings[field.name] for field in fields(Recipe)}
    return replace(Recipe(**stored), phases=phases)


def _live_arrays(training: Training) -> Arrays:
    velocities = {f"{name}.velocity": v for name, v in training.velocities.items()}
    return training.net.arrays | velocities
