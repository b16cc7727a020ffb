"""Redo the paper's tables and figures, each beside the paper's own numbers.

The folder --out receives report.md, and each experiment's JSON and PNG figures. If a run is
stopped, the same command resumes it.
"""

import argparse
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from escher101.cli.networks import add_network
from escher101.experiments.estimate import duration, seconds_for
from escher101.experiments.reproduction import EXPERIMENTS, Reproduction, title_of
from escher101.experiments.settings import SIZES, Settings
from escher101.network.model import SHIPPED, EscherNet
from escher_ising.commands import ANSWERED, add_device, add_seed, answer, counting_number, tell
from escher_ising.errors import InputError
from escher_ising.locks import locked
from escher_ising.progress import progress_bar
from escher_ising.threads import thread_count


class ListExperiments(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        answer("\n".join(f"{name:17}{title_of(name)}" for name in EXPERIMENTS))
        parser.exit()


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("names", nargs="+", choices=[*EXPERIMENTS, "all"], metavar="NAME", help="or all")
    add("--list", action=ListExperiments, nargs=0, help="name the experiments, and stop")
    add("--out", type=Path, required=True, metavar="DIR", help="for the report and its parts")
    add(
        "--size",
        choices=SIZES,
        default="quick",
        help="a trial (the default), figures to quote, or the paper's own scale",
    )
    add_network(parser, "may be repeated; default: both", action="append")
    add("--workers", type=counting_number, default=1, metavar="N", help="processes (default: 1)")
    add_seed(parser)
    add_device(parser)


def run(args: argparse.Namespace) -> int:
    with locked(args.out):
        return _reproduce(args)


def _reproduce(args: argparse.Namespace) -> int:
    names = list(EXPERIMENTS if "all" in args.names else dict.fromkeys(args.names))
    networks = {name: EscherNet.stored(name) for name in args.network or SHIPPED}
    settings = Settings.of(SIZES[args.size], networks, args.seed, args.device)
    reproduction = Reproduction(args.out, settings)
    missing = reproduction.missing(names)
    if args.size == "quick":
        tell("this is only a trial: for figures to quote, use --size full")
    elif missing:
        time = duration(seconds_for(missing, settings))
        tell(f"{len(missing):,} runs to do, which will take about {time} here")
    with _executor(args.workers) as executor:
        if executor:  # all experiments together, so that no worker waits for one long run
            with progress_bar("runs") as progress:
                reproduction.store.complete(missing, executor, progress)
        for name in names:
            with progress_bar(name) as progress:
                tell(f"wrote {reproduction.make(name, executor, progress)}")
    answer(f"wrote {reproduction.report}")
    return ANSWERED


@contextmanager
def _executor(workers: int) -> Iterator[Executor | None]:
    """Workers share the threads out."""
    if workers == 1:
        yield None
        return
    os.environ["OMP_NUM_THREADS"] = str(max(thread_count() // workers, 1))
    try:
        with ProcessPoolExecutor(
            workers, multiprocessing.get_context("spawn"), _start_worker
        ) as pool:
            yield pool
    except BrokenExecutor as error:
        raise InputError("a worker was killed, perhaps for memory: resume with fewer") from error


def _start_worker() -> None:
    """A worker ends at once on Ctrl-C, and as soon as the command has ended, even if by a kill."""

    def end_with_the_command() -> None:
        if command := multiprocessing.parent_process():
            command.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=end_with_the_command, daemon=True).start()
