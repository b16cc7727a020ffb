"""Check an NVIDIA card: run every step, even if one fails, and end with a summary.

It uses this checkout and the Python that runs it, and installs nothing.
"""

import argparse
import os
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
MOST_SECONDS = 480  # of a step


class Step(NamedTuple):
    arguments: str  # of python
    needs: tuple[str, ...] = ()  # optional packages, without which it is skipped


# CuPy compiles each kernel on its first use, and keeps it on disk. So the tests come first, and
# compile in several processes if pytest-xdist is there.
WORKERS = f" -n {min(os.cpu_count() or 1, 12)}" if find_spec("xdist") else ""
STEPS = {
    "tests": Step(
        f"-m pytest tests --gpu --device-only -q --tb=short{WORKERS}", ("pytest", "hypothesis")
    ),
    "escher101": Step("-m escher101 verify --device cuda"),
    "isingprior": Step("-m isingprior verify --device cuda"),
    "network": Step("benchmarks/network.py --device cuda", ("torch",)),
    "jobs": Step("benchmarks/gpu.py"),
}


def outcome_of(step, most_seconds):
    """Run it, with its output on ours."""
    if missing := [package for package in step.needs if not find_spec(package)]:
        return f"skipped: it needs {' and '.join(missing)}"
    path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    environment = os.environ | {"PYTHONPATH": path, "PYTHONUNBUFFERED": "1"}
    command = [sys.executable, *step.arguments.split()]
    try:
        status = subprocess.run(command, cwd=ROOT, env=environment, timeout=most_seconds).returncode
    except subprocess.TimeoutExpired:
        return "FAILED: out of time"
    return f"FAILED: exit status {status}" if status else "ok"


def check(steps, most_seconds=MOST_SECONDS):
    """The exit status: 1 if any step has failed."""
    rows, failed = [], False
    for name, step in steps.items():
        print(f"\n== {name}: python {step.arguments}", flush=True)
        start, outcome = time.monotonic(), outcome_of(step, most_seconds)
        rows.append(f"{name:12}{time.monotonic() - start:5.0f} s  {outcome}")
        failed |= outcome.startswith("FAILED")
    print("\n== summary", *rows, sep="\n")
    return int(failed)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("steps", nargs="*", help=f"of {', '.join(STEPS)}; default: all")
    names = parser.parse_args().steps or STEPS
    if unknown := [name for name in names if name not in STEPS]:
        parser.error(f"unknown step {unknown[0]!r}: choose from {', '.join(STEPS)}")
    return check({name: STEPS[name] for name in names})


if __name__ == "__main__":
    sys.exit(main())
