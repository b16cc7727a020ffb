"""Runs: the independent pieces of work that the experiments are made of.

A run is one call of a pure function that returns arrays. It is named after the function and all of
its arguments, and its result is kept under that name. So a stopped job resumes, experiments share
what they have in common, and nothing made with other settings can be taken for it.
"""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor, as_completed
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from escher101.network.layers import Arrays
from escher_ising import __version__
from escher_ising.backend import to_host
from escher_ising.files import load_arrays, save_arrays
from escher_ising.progress import Progress, silent

KIND, VERSION = "escher101 run", 1
REVISION = 2  # part of every name: raise it when runs give other results for the same arguments
type Results = Mapping[Any, Arrays]  # of an experiment's runs, by the keys of its plan


@dataclass(frozen=True, eq=False)
class Run:
    function: Callable[..., Mapping[str, Any]]
    arguments: tuple[Any, ...]  # one that is itself a run stands for its result
    work: Mapping[str, float] = field(default_factory=dict)  # views, by the kinds of `estimate`

    @cached_property
    def name(self) -> str:
        arguments = [a.fingerprint if isinstance(a, Fingerprinted) else a for a in self.arguments]
        return f"{self.function.__name__}-{fingerprint([__version__, REVISION, arguments])}"

    @property
    def needs(self) -> list["Run"]:
        return [argument for argument in self.arguments if isinstance(argument, Run)]


class Fingerprinted(dict[str, Any]):
    """Arrays that many runs take, and nothing changes. 24 million weights are hashed only once."""

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self)


def fingerprint(value: object) -> str:
    """A short name for what JSON can hold, and for arrays, dataclasses and runs.

    >>> fingerprint({"a": np.ones(2)}) == fingerprint({"a": np.ones(3)})
    False
    """

    def plain(part: Any) -> Any:
        if isinstance(part, np.ndarray):
            return [part.dtype.str, part.shape, hashlib.sha256(part.tobytes()).hexdigest()]
        return part.name if isinstance(part, Run) else vars(part)

    text = json.dumps(value, default=plain, sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Store:
    """The folder of finished runs. Only this process uses it: workers need no files."""

    folder: Path

    def path(self, run: Run) -> Path:
        return self.folder / f"{run.name}.npz"

    def result(self, run: Run) -> Arrays:
        return load_arrays(self.path(run), KIND, VERSION)

    def missing(self, runs: Iterable[Run]) -> list[Run]:
        """What is still to be done for these: each run once, and after those that it needs."""
        wanted = [run for run in runs if not self.path(run).exists()]
        needed = [need for run in wanted for need in self.missing(run.needs)]
        return list({run.name: run for run in needed + wanted}.values())

    def complete(
        self, runs: Iterable[Run], executor: Executor | None = None, progress: Progress = silent
    ) -> None:
        """Do what is missing, in waves of all the runs that lack nothing."""
        left = self.missing(runs)
        done, total = 0, len(left)
        while left:
            progress(done, total)
            ready = [run for run in left if not self.missing(run.needs)]
            for run, arrays in self._finished(ready, executor):
                save_arrays(self.path(run), KIND, VERSION, arrays)
                progress(done := done + 1, total)
            left = self.missing(left)

    def _finished(self, runs: list[Run], executor: Executor | None) -> Iterator[tuple[Run, Arrays]]:
        needs = {need.name: need for run in runs for need in run.needs}
        results = {name: self.result(need) for name, need in needs.items()}

        def given(argument: Any) -> Any:
            return results[argument.name] if isinstance(argument, Run) else argument

        calls = {run: (run.function, *map(given, run.arguments)) for run in runs}
        if executor is None:
            yield from ((run, call_on_host(*call)) for run, call in calls.items())
            return
        futures = {executor.submit(call_on_host, *call): run for run, call in calls.items()}
        try:
            yield from ((futures[future], future.result()) for future in as_completed(futures))
        finally:
            for future in futures:
                future.cancel()


def call_on_host(function: Callable[..., Mapping[str, Any]], *arguments: Any) -> Arrays:
    """The result, in main memory: whoever receives it may have no GPU."""
    return {name: to_host(array) for name, array in function(*arguments).items()}
