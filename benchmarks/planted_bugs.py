"""Whether `verify` notices a bug: each is planted in a copy of the project, one at a time.

    python benchmarks/planted_bugs.py [WORD ...]

A bug counts as caught only if an output differs, not if the code merely fails. The exit status
is 1 unless all are caught.
"""

import argparse
import compileall
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = ("escher101", "isingprior", "escher_ising", "reference_outputs")

WEIGHTS = {  # what becomes of each array of a shipped network
    "eschernet101 is junk": (
        "eschernet101",
        lambda x: np.random.default_rng(0).permutation(x.ravel()).reshape(x.shape),
    ),
    "eschernet102 is rounded to float16": ("eschernet102", lambda x: x.astype("f2").astype("f4")),
}
EDITS = {  # for each file: the bug, the text that is there, and what takes its place
    "escher101/network/eschernet101.py": [
        ("the paper's network lacks a ReLU", 'ReLU("relu4"),', ""),
    ],
    "escher101/network/architectures.py": [
        ("EscherNet 102 lacks a ReLU", 'ReLU("relu6"),', ""),
    ],
    "escher101/network/sgd.py": [
        ("momentum is not Nesterov's", "rate * (g + momentum * v)", "rate * v"),
    ],
    "escher101/network/batch_norm.py": [
        ("batch norm's gradient lacks a term", "(dbias + z * dgain)", "dbias"),
    ],
    "escher101/patterns/augmentation.py": [
        ("augment shows 6 to 8 cycles", "(0, 360), (4, 8)", "(0, 360), (6, 8)"),
        ("augment turns by 180° at most", "64, (0, 360)", "64, (0, 180)"),
        ("augment draws turn and scale alike", "_cycles(draws[:, 3]", "_cycles(draws[:, 2]"),
    ],
    "escher101/patterns/generator.py": [
        ("generate blurs a little more", "BLUR = 0.5", "BLUR = 0.6"),
        ("patterns keep their own spectra", "abs(spectra).mean(axis=0)", "abs(spectra)"),
    ],
    "escher101/symmetry/umethod.py": [
        ("the U-Method blurs more", "BLUR = 0.8", "BLUR = 1.0"),
    ],
    "escher101/classifier.py": [
        ("classify's default is the U-Method", 'method: str = "robust"', 'method: str = "umethod"'),
        ("classify ignores shapes", "find_cell(picture, shapes)", "find_cell(picture)"),
    ],
    "escher101/classification.py": [
        ("the tile is not symmetrised", "symmetrised: bool = True", "symmetrised: bool = False"),
    ],
    "escher101/network_view.py": [
        ("a network's view is slanted the other way", "np.radians(20)", "np.radians(-20)"),
    ],
    "escher101/experiments/hierarchy.py": [
        ("the hierarchy is upside down", "for name in GROUPS]).T", "for name in GROUPS])"),
    ],
    "escher101/experiments/verdicts.py": [
        ("an error bar is one standard error", "STANDARD_ERRORS = 2", "STANDARD_ERRORS = 1"),
    ],
    "isingprior/dithering/__init__.py": [
        ("dither's default is Floyd's", 'method: str = "riemersma"', 'method: str = "floyd"'),
    ],
    "isingprior/dithering/diffusion.py": [
        ("a row of Floyd's kernel is reversed", "(0, 3, 5, 1, 0)", "(0, 1, 5, 3, 0)"),
    ],
    "isingprior/learners/nmf.py": [
        ("nmf's fields have a wrong sign", "xp.arctanh(m) - w @ m", "xp.arctanh(m) + w @ m"),
    ],
    "isingprior/learners/priors.py": [
        ("few samples get no stronger prior", "NEGLIGIBLE = 0.02", "NEGLIGIBLE = 0.2"),
    ],
    "isingprior/learners/checked_monte_carlo.py": [
        ("mc returns half its couplings", "LearnedModel(model.w,", "LearnedModel(model.w / 2,"),
        (
            "mc's couplings are 10% too large",
            "LearnedModel(model.w,",
            "LearnedModel(1.1 * model.w,",
        ),
    ],
    "isingprior/learners/methods.py": [
        ("auto takes plm in place of mc", '("exact", "mc", "plm")', '("exact", "plm")'),
    ],
    "isingprior/sampling/__init__.py": [
        ("sample makes one sweep", "DEFAULT_SWEEPS = 1000", "DEFAULT_SWEEPS = 1"),
        ("the sampler is 10% too cold", "model.w.astype(", "1.1 * model.w.astype("),
    ],
    "isingprior/sampling/metropolis.py": [
        ("a flip's ΔE lacks its factor of 2", "= 2 * spins[i] *", "= spins[i] *"),
    ],
    "isingprior/scoring/__init__.py": [
        (
            "score's gain has the wrong sign",
            "mean(log_p - independent)",
            "mean(independent - log_p)",
        ),
        ("score leaves out log Z", "log_weights - found.log_z,", "log_weights,"),
    ],
    "isingprior/restoration/__init__.py": [
        ("denoise halves the flips", "model, share, folds)", "model, share / 2, folds)"),
    ],
    "isingprior/experiments/jackknife.py": [
        ("the jackknife lacks its factor", "(groups - 1) * np.var(", "np.var("),
    ],
}
BUGS = [*WEIGHTS, *(edit[0] for edits in EDITS.values() for edit in edits)]


def plant(bug, root):
    """Gives the package that now has the bug, or None if the code no longer has its text once."""
    if bug in WEIGHTS:
        name, damaged = WEIGHTS[bug]
        path = root / "escher101" / "network" / "trained" / f"{name}.npz"
        with np.load(path) as stored:
            arrays = {k: damaged(x) if x.dtype.kind == "f" else x for k, x in stored.items()}
        np.savez(path, **arrays)
        return "escher101"
    file, old, new = next((f, *e[1:]) for f, edits in EDITS.items() for e in edits if e[0] == bug)
    text = (root / file).read_text("utf-8")
    (root / file).write_text(text.replace(old, new), "utf-8")
    return file.partition("/")[0] if text.count(old) == 1 else None


def first_difference(package, root):
    """The first case and output that `verify` finds at fault. It is stopped there, to save time."""
    command = [sys.executable, "-u", "-m", package, "verify"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "encoding": "utf-8"}
    with subprocess.Popen(command, cwd=root, **pipes) as process:
        for row in process.stdout:
            if row.endswith("DIFFERS\n") and " fails: " not in (how := next(process.stdout)):
                process.kill()
                return True, f"{row.split()[0]}: {how.strip()}"
    return False, "ONLY FAILS" if process.returncode else "NOT CAUGHT"


def copied(source, root):
    for folder in FOLDERS:
        shutil.copytree(source / folder, root / folder)
    return root


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("words", nargs="*", default=[""], metavar="WORD", help="only bugs with it")
    words = parser.parse_args().words
    if not (bugs := [bug for bug in BUGS if any(word in bug for word in words)]):
        parser.error("no bug has such a word")
    caught = 0
    with tempfile.TemporaryDirectory() as scratch:
        sound = copied(ROOT, Path(scratch, "sound"))
        compileall.compile_dir(sound, quiet=1)
        for package in FOLDERS[:2]:
            if first_difference(package, sound)[1] != "NOT CAUGHT":
                sys.exit(f"`{package} verify` must pass before any bug is planted")
        for bug in bugs:
            package = plant(bug, root := copied(sound, Path(scratch, "planted")))
            is_caught, how = first_difference(package, root) if package else (False, "NOT PLANTED")
            print(f"{bug:42} {how}", flush=True)
            caught += is_caught
            shutil.rmtree(root)
    print(f"{caught} of {len(bugs)} bugs are caught")
    return int(caught < len(bugs))


if __name__ == "__main__":
    sys.exit(main())
