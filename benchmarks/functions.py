"""Each public function in a new process, on a small input, a usual one and one ten times larger.

python benchmarks/functions.py [WORD...]  times only the calls that hold one of the words

Each cell has the CPU seconds of the first call, and the process's peak memory. The calls and their
inputs are in function_calls.py. The inputs are made beforehand, so no cache is warm.
"""

import ast
import contextlib
import pickle
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

from function_calls import CALLS, INPUTS, SIZES, TOOLS
from timing import describe_machine

CHILD = r"""
import importlib, pickle, re, sys, time, warnings
warnings.simplefilter("ignore")
package, call = sys.argv[1:]
names = pickle.load(sys.stdin.buffer)
names = vars(importlib.import_module(package)) | names
start = time.process_time()
eval(call, names)
seconds = time.process_time() - start
kilobytes = int(re.search(r"VmHWM:\s+(\d+)", open("/proc/self/status").read())[1])
print(f"{seconds:9.3f} s {kilobytes / 1e6:4.1f} GB", end="")
"""


def inputs_of(expression, made):
    """The inputs that it names, each made when it is first needed."""
    names = {node.id for node in ast.walk(ast.parse(expression)) if isinstance(node, ast.Name)}
    for name in names & INPUTS.keys() - made.keys():
        made[name] = eval(INPUTS[name], TOOLS | inputs_of(INPUTS[name], made))
    return {name: made[name] for name in names & made.keys()}


def cost(package, call, made):
    inputs = pickle.dumps(inputs_of(call, made))
    command = [sys.executable, "-c", CHILD, package, call]
    done = subprocess.run(command, input=inputs, stdout=subprocess.PIPE)
    return f"{'FAILED':>19}" if done.returncode else done.stdout.decode()


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    describe_machine()
    print(f"{'':72}" + "".join(f"{name:>19}" for name in SIZES))
    with contextlib.ExitStack() as stack:
        folders = (Path(stack.enter_context(tempfile.TemporaryDirectory())) for _ in SIZES)
        sizes = [size | {"folder": next(folders)} for size in SIZES.values()]
        for package, calls in CALLS.items():
            for call in calls:
                if any(word in call for word in sys.argv[1:] or [""]):
                    costs = (cost(package, call, made) for made in sizes)
                    print(f"{call:72}" + "".join(costs), flush=True)
