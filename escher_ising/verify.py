"""The `verify` command of both packages, given the package's cases."""

import argparse
import math
from collections.abc import Sequence
from fnmatch import fnmatch
from pathlib import Path

from escher_ising.commands import ANSWERED, FAILED, add_device, answer
from escher_ising.errors import InputError, require
from escher_ising.files import check_output
from escher_ising.porting import export_case, exported_file, ported_differences, ported_file
from escher_ising.reference import (
    Case,
    Difference,
    case_differences,
    reference_folder,
    rewrite_case,
)

NAME_WIDTH = 32


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="CASE", help="only these cases; * is allowed")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--export", type=Path, metavar="DIR", help="write the cases as JSON, for a port to read")
    add("--against", type=Path, metavar="DIR", help="check a port's outputs, in DIR/<case>.json")
    add("--rewrite", action="store_true", help="store today's outputs, and show what changed")
    add_device(parser)


def verify(cases: Sequence[Case], args: argparse.Namespace) -> int:
    chosen = _choose(cases, args.names, args.against)
    if args.export:
        for case in chosen:
            check_output(exported_file(case, args.export), kind="escher-ising exported case")
        for case in chosen:
            answer(str(export_case(case, reference_folder(), args.export)))
        return ANSWERED
    answer(f"{'case':{NAME_WIDTH}} {'error':>8}  tolerance")
    if args.rewrite:
        for case in chosen:
            _report(case, rewrite_case(case, reference_folder()), 0, "unchanged", "rewritten")
        return ANSWERED
    held = [_report(case, _check(case, args), case.tolerance, "ok", "DIFFERS") for case in chosen]
    return ANSWERED if all(held) else FAILED


def _choose(cases: Sequence[Case], patterns: Sequence[str], port: Path | None) -> list[Case]:
    """A port need not cover every case, but each pattern must find one that it does cover."""
    chosen: list[Case] = []
    for pattern in patterns or ["*"]:
        named = [c for c in cases if fnmatch(c.name, pattern) or fnmatch(c.name, f"*.{pattern}")]
        require(named, f"no case is called {pattern!r}")
        covered = [case for case in named if port is None or ported_file(case, port)]
        require(covered, f"{port}: there are no outputs such as {named[0].name}.json")
        chosen += covered
    return [case for case in cases if case in chosen]


def _check(case: Case, args: argparse.Namespace) -> list[Difference]:
    """A case that cannot be worked out differs too, and does not stop the others."""
    try:
        if args.against and (path := ported_file(case, args.against)):
            return ported_differences(case, reference_folder(), path)
        return case_differences(case, reference_folder(), args.device)
    except Exception as error:
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        return [Difference("it", math.inf, f"fails: {kind}{' '.join(str(error).split())}")]


def _report(case: Case, found: list[Difference], limit: float, good: str, bad: str) -> bool:
    """The case's row, and under it each array that is past the limit. True if there is none."""
    error = max(difference.error for difference in found)
    past = [difference for difference in found if difference.error > limit]
    answer(f"{case.name:{NAME_WIDTH}} {error:8.1e}  {case.tolerance:9.1e}  {bad if past else good}")
    for difference in past:
        answer(f"    {difference.name} {difference.how}")
    return not past
