"""What several commands share."""

import argparse

from escher_ising.commands import ANSWERED, FAILED, tell, whole_number
from escher_ising.errors import InputError
from isingprior.dithering import ALIASES, DITHERS


def add_dither(parser: argparse.ArgumentParser, *flags: str) -> None:
    parser.add_argument(
        *flags,
        dest="dither",
        type=lambda name: ALIASES.get(name, name),
        choices=DITHERS,
        default="riemersma",
        help="how grey becomes black and white (default: riemersma)",
    )
    parser.add_argument(
        "--full-range",
        action="store_true",
        help="dither between black and white, not between the picture's own two levels",
    )


def add_patch_options(parser: argparse.ArgumentParser) -> None:
    """How pictures become patches, which must be the same in scoring as in learning."""
    add_dither(parser, "--dither")
    about = "start the patches so many pixels in"
    parser.add_argument("--offset", type=whole_number, default=0, help=about)


class Failures:
    """Names each picture that cannot be used. The others are answered, and the status is 1."""

    def __init__(self) -> None:
        self.status = ANSWERED

    def __call__(self, error: InputError) -> None:
        tell(f"isingprior: {error}")
        self.status = FAILED
