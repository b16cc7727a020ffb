"""The folder of a training run, and keeping it up to date while the run goes on."""

import time
import warnings
from dataclasses import asdict
from pathlib import Path
from typing import Any

from escher101.network import model
from escher101.network.training import checkpoints
from escher101.network.training.loop import Record, Training
from escher101.plots.training import training_curves
from escher_ising.backend import per_device
from escher_ising.commands import tell
from escher_ising.errors import require
from escher_ising.figures import save_figure
from escher_ising.files import check_output, write_json
from escher_ising.marks import kind_of
from escher_ising.progress import progress_bar

CHECKPOINT_SECONDS = 30


class RunFolder:
    def __init__(self, path: Path, overwrite: bool) -> None:
        self.checkpoint, self.weights = path / "checkpoint.npz", path / "weights.npz"
        self.log, self.curves = path / "log.json", path / "curves.png"
        self._drawn = 0  # records in the curves
        self.can_resume = kind_of(self.checkpoint) == checkpoints.KIND
        check_output(self.checkpoint, kind=checkpoints.KIND)
        kinds = {self.weights: model.KIND, self.log: "escher101 training log", self.curves: "plot"}
        for file, kind in kinds.items():
            require(
                self.can_resume or overwrite or not file.exists(),
                f"{file}: exists, with no checkpoint to resume: "
                "choose another --out, or add --overwrite",
            )
            check_output(file, kind=kind)

    def train(self, training: Training, settings: dict[str, Any]) -> None:
        """The files are written at each record. On a GPU that would take most of the time."""
        warnings.simplefilter("ignore", RuntimeWarning)  # an overflow is reported through the loss
        at_records = per_device(next(iter(training.velocities.values())), cpu=True, gpu=False)
        saved, told = time.monotonic(), len(training.log)
        with progress_bar("step") as progress:
            for loss in training.steps():
                progress(training.step, training.recipe.steps, f"loss {loss:.3f}")
                has_news = len(training.log) > told
                if (has_news and at_records) or time.monotonic() > saved + CHECKPOINT_SECONDS:
                    self._save(training, settings)
                    saved = time.monotonic()
                if has_news:
                    self._write_log(training, settings)
                    tell(summary(training.log[-1]))
                    told = len(training.log)
        self._save(training, settings)
        self._write_log(training, settings)

    def _save(self, training: Training, settings: dict[str, Any]) -> None:
        """With the weights once there is a record, so that a run which fails leaves a network."""
        checkpoints.save_checkpoint(self.checkpoint, training, settings)
        if len(training.log) > self._drawn:
            training.net.save(self.weights)
            save_figure(training_curves(training.log), self.curves)
            self._drawn = len(training.log)

    def _write_log(self, training: Training, settings: dict[str, Any]) -> None:
        records = [asdict(record) for record in training.log]
        write_json(self.log, {"version": 1, "settings": settings, "records": records})


def summary(record: Record) -> str:
    accuracy = f"held-out accuracy {record.held_out_accuracy:.1%}"
    return f"step {record.step:,}, {record.images:,} images, loss {record.loss:.3f}, {accuracy}"
