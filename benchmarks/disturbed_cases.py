"""Whether a reference case turns on a tie or on a seed: each is run with both disturbed.

    python benchmarks/disturbed_cases.py [--trials 30] [CASE ...]

IEEE 754 fixes the result of +, −, ×, / and √. Another processor, library or GPU may round all
the rest differently: sums, matrix products, FFTs, filters, powers and elementary functions. So as
the two packages are imported, each such expression is wrapped in `disturbed`. Each trial also gives
every seed other random numbers. The exit status is 1 if any case fails in any trial.
"""

import argparse
import ast
import sys
from fnmatch import fnmatch
from importlib.machinery import SourceFileLoader
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parent.parent
# The error of these follows the size of the whole result, and that of the others each value.
BY_ARRAY = (
    "matmul einsum tensordot fft2 ifft2 rfft2 irfft2 rfft irfft dctn idctn inv solve lstsq eigh"
    " cov corrcoef"
)
BY_VALUE = (
    "sum mean std var cumsum prod trace bincount norm det dot vdot exp expm1 log log1p log2"
    " logaddexp logsumexp expit softmax sin cos tan tanh arccos arcsinh arctanh arctan2 angle hypot"
    " gaussian_filter gaussian_filter1d uniform_filter correlate1d affine_transform shift"
    " map_coordinates read"
)
RNG = np.random.default_rng(0)
NOISE = RNG.uniform(-1, 1, 2**21).astype(np.float32)


def disturbed(x, by_array):
    """Moved by up to ε of its type, 1.2e-7 for float32. Whole numbers and halves stay exact."""
    if isinstance(x, tuple):  # of lstsq or eigh
        return getattr(x, "_make", tuple)(disturbed(part, by_array) for part in x)
    if not isinstance(x, np.ndarray | np.generic) or x.dtype.kind not in "fc" or not x.size:
        return x
    noise = np.resize(NOISE[RNG.integers(len(NOISE) // 2) :][: x.size], x.shape)
    with np.errstate(all="ignore"):
        scale = np.where(2 * x == np.round(2 * x), 0, abs(x).mean() if by_array else abs(x))
        x += np.nan_to_num(np.finfo(x.dtype).eps * scale * noise, posinf=0, neginf=0)
    return x


class Disturb(ast.NodeTransformer):
    def visit_BinOp(self, node):
        self.generic_visit(node)
        is_inexact = isinstance(node.op, ast.MatMult | ast.Pow)
        return self.wrapped(node, isinstance(node.op, ast.MatMult)) if is_inexact else node

    def visit_Call(self, node):
        self.generic_visit(node)
        name = getattr(node.func, "attr", None) or getattr(node.func, "id", None)
        is_inexact = name in f"{BY_ARRAY} {BY_VALUE}".split()
        return self.wrapped(node, name in BY_ARRAY.split()) if is_inexact else node

    def wrapped(self, node, by_array):
        return ast.Call(ast.Name("_disturbed", ast.Load()), [node, ast.Constant(by_array)], [])


def disturbed_cases():
    """The project's modules are compiled afresh, and no cached bytecode is read or written."""
    usual = SourceFileLoader.exec_module

    def exec_module(loader, module):
        if not loader.name.startswith(("escher101", "isingprior", "escher_ising")):
            return usual(loader, module)
        tree = ast.fix_missing_locations(Disturb().visit(ast.parse(Path(loader.path).read_bytes())))
        module._disturbed = disturbed
        return exec(compile(tree, loader.path, "exec"), vars(module))

    sys.path.insert(0, str(ROOT))
    SourceFileLoader.exec_module = exec_module
    import escher101.references
    import isingprior.references

    return [*escher101.references.CASES, *isingprior.references.CASES]


def worst_differences(case, trials):
    from escher_ising.reference import case_differences, reference_folder

    usual = np.random.SeedSequence
    for trial in range(trials):
        np.random.SeedSequence = lambda seed, spawn_key, k=trial: usual(
            seed, spawn_key=(*spawn_key, k)
        )
        yield max(case_differences(case, reference_folder()), key=lambda found: found.error)
    np.random.SeedSequence = usual


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", default=["*"], metavar="CASE", help="* is allowed")
    parser.add_argument("--trials", type=int, default=30)
    args = parser.parse_args()
    cases = [
        case
        for case in disturbed_cases()
        if any(fnmatch(case.name, x) or fnmatch(case.name, f"*.{x}") for x in args.names)
    ]
    if not cases or args.trials < 1:
        parser.error("name a case that exists, and one trial or more")
    print(f"{'case':32} {'worst':>8}  tolerance  failed  in")
    failing = 0
    for case in cases:
        found = list(worst_differences(case, args.trials))
        worst = max(found, key=lambda difference: difference.error)
        failed = sum(difference.error > case.tolerance for difference in found)
        numbers = f"{worst.error:8.1e}  {case.tolerance:9.1e}  {failed:6}"
        print(f"{case.name:32} {numbers}  {worst.name if worst.error else ''}", flush=True)
        failing += failed > 0
    print(f"{len(cases) - failing} of {len(cases)} cases hold in all {args.trials} trials")
    return int(failing > 0)


if __name__ == "__main__":
    sys.exit(main())
