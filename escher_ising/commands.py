"""What the two command lines share: dispatch, common options, messages and exit status.

A command is a module. Its docstring is its help, `add_arguments(parser)` declares its options,
and `run(args)` does the work and returns the exit status. One that has --out, --plot or
--export is given --overwrite here, and the rule in `files` holds for all that it writes.
"""

import argparse
import io
import re
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from types import ModuleType
from typing import Any, NoReturn

from escher_ising import __version__
from escher_ising.backend import DEVICES, device_module, is_out_of_memory
from escher_ising.errors import InputError, Notice
from escher_ising.files import overwriting
from escher_ising.progress import print_line

ANSWERED, FAILED, WRONG_USAGE, INTERRUPTED = 0, 1, 2, 130
# The options, in whichever command has them, with which memory grows.
SIZE_OPTIONS = ("batch", "held_out", "count", "size", "cell_size", "patch", "workers")
OUTPUTS = ("out", "plot", "tile", "export")

_has_files_to_write = ContextVar("has_files_to_write", default=False)


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(WRONG_USAGE, f"{self.prog}: {message} (see --help)\n")


def dispatch(
    program: str, about: str, commands: Sequence[ModuleType], argv: Sequence[str] | None
) -> int:
    """Run the command that `argv` names. What a user can put right ends as one line."""
    try:
        args = build_parser(program, about, commands).parse_args(argv)
    except BrokenPipeError:  # an option that prints a list
        return FAILED
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # names may be in any script
    _has_files_to_write.set(any(vars(args).get(option) for option in (*OUTPUTS, "rewrite")))
    try:
        with _warnings_as_notes(program), overwriting(vars(args).get("overwrite", False)):
            device_module(vars(args).get("device", "cpu"))  # without a GPU, say so before any work
            return args.run(args)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        pass
    except (InputError, OSError) as error:
        tell(f"{program}: {error}")
    except (MemoryError, RuntimeError) as error:
        if not is_out_of_memory(error):
            raise
        cause = " ".join(str(error).split()) or "no details"
        tell(f"{program}: out of memory: {_ways_to_need_less(args)} ({cause})")
    except KeyboardInterrupt:
        tell(f"{program}: interrupted")
        return INTERRUPTED
    return FAILED


@contextmanager
def _warnings_as_notes(program: str) -> Iterator[None]:
    """Each notice is told once, and at the end one line names the characters that no font had."""
    told: set[str] = set()
    lacking: dict[str, None] = {}  # in the order in which they came
    show_as_usual = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *others: Any, **named: Any) -> None:
        if glyph := re.match(r"Glyph (\d+) .*missing", str(message), re.DOTALL):
            lacking[chr(int(glyph[1]))] = None
        elif not issubclass(category, Notice):
            show_as_usual(message, category, *others, **named)
        elif str(message) not in told:
            told.add(str(message))
            tell(f"{program}: note: {message}")

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="PIL")  # damage is reported as an error
        warnings.filterwarnings("ignore", message="Matplotlib currently does not support")
        warnings.filterwarnings("always", message="Glyph ")
        warnings.simplefilter("always", Notice)
        warnings.showwarning = show
        yield
    if lacking:
        tell(
            f"{program}: note: the plots' font lacks {''.join(lacking)[:20]!r}, which is drawn as "
            "boxes: add a font that has it to font.family in your matplotlibrc"
        )


def _ways_to_need_less(args: argparse.Namespace) -> str:
    options = [f"--{name.replace('_', '-')}" for name in SIZE_OPTIONS if name in args]
    ways = [f"lower {' or '.join(options)}" if options else "give a smaller input"]
    if "crop" in args:
        ways.append("--crop it")
    if vars(args).get("device") == "cuda":
        ways.append("use --device cpu")
    return ", or ".join(ways)


def build_parser(program: str, about: str, commands: Sequence[ModuleType]) -> Parser:
    parser = Parser(prog=program, description=about)
    parser.add_argument("--version", action="version", version=f"{program} {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in commands:
        name, text = command.__name__.rpartition(".")[2], command.__doc__ or ""
        subparser = subparsers.add_parser(name, help=text.partition("\n")[0], description=text)
        subparser.set_defaults(run=command.run)
        command.add_arguments(subparser)
        usage = subparser.format_usage()
        if re.search(f"--({'|'.join(OUTPUTS)}) ", usage) and "--overwrite" not in usage:
            subparser.add_argument(
                "--overwrite", action="store_true", help="replace files that it did not write"
            )
    return parser


def answer(text: str) -> None:
    """A result, on standard output. If its reader has gone, only files are worth going on for."""
    if not print_line(text, sys.stdout) and not _has_files_to_write.get():
        raise BrokenPipeError


def tell(text: str) -> None:
    """A message, on standard error."""
    print_line(text, sys.stderr)


def add_device(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--device", choices=DEVICES, default="cpu", help="where to compute (default: cpu)"
    )


def add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seed", type=whole_number, default=0, help="seed of the random numbers (default: 0)"
    )


def whole_number(text: str, least: int = 0) -> int:
    if not (text.isdecimal() and int(text) >= least):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of {least} or more")
    return int(text)


def counting_number(text: str) -> int:
    return whole_number(text, least=1)


def encoding_name(text: str) -> str:
    try:
        "a".encode(text)
    except (LookupError, UnicodeError):
        raise argparse.ArgumentTypeError(f"{text!r} is not an encoding, as cp1252 is") from None
    return text
