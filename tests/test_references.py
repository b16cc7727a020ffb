import ast
import functools
import inspect
import json
import re
import sys
from fnmatch import fnmatch
from pathlib import Path

import pytest

import escher101
import isingprior
from benchmarks.planted_bugs import EDITS
from escher101 import classifier
from escher101.network.model import SHIPPED
from escher101.references import CASES as ESCHER_CASES
from escher_ising.reference import case_differences, load_case, manifest_entry, reference_folder
from isingprior.learners import methods
from isingprior.references import CASES as ISING_CASES

CASES = [*ESCHER_CASES, *ISING_CASES]
ROOT = Path(__file__).parent.parent
every_case = pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
# These compute nothing. The files in stored/ show that what was saved still opens.
WITHOUT_A_CASE = {"export_model", "has_lattice", "load_model", "load_table", "save_model"}


@functools.cache
def run(case):
    """Its differences, and the code of each function that it calls, on any thread."""
    called, watch, tool = set(), sys.monitoring, 4
    watch.use_tool_id(tool, "reference cases")
    watch.register_callback(
        tool, watch.events.PY_START, lambda code, _: called.add(code) or watch.DISABLE
    )
    watch.set_events(tool, watch.events.PY_START)
    watch.restart_events()
    try:
        return case_differences(case, reference_folder()), called
    finally:
        watch.free_tool_id(tool)


@every_case
def test_the_stored_outputs_still_hold(case):
    assert not [d for d in run(case)[0] if d.error > case.tolerance]


def public_functions(module):
    """Those in `__all__`, or if there is none, those that the module defines."""
    own = (k for k, x in vars(module).items() if getattr(x, "__module__", "") == module.__name__)
    for name in getattr(module, "__all__", None) or [k for k in own if not k.startswith("_")]:
        if inspect.ismodule(value := getattr(module, name)):
            yield from public_functions(value)
        elif callable(value) and not inspect.isclass(value):
            yield name, value


def test_every_public_function_has_a_case():
    called = set().union(*(run(case)[1] for case in CASES))
    functions = [*public_functions(escher101), *public_functions(isingprior)]
    assert {name for name, x in functions if x.__code__ not in called} == WITHOUT_A_CASE


def test_every_method_has_a_case():
    names = {case.name for case in CASES}
    assert names >= {
        f"escher101.{'classify_' * (method in SHIPPED)}{method}" for method in classifier.METHODS
    }
    assert names >= {f"isingprior.{method}" for method in methods.METHODS}


@functools.cache
def parts_of(file):
    """The source of a module's plain statements, and that of each of its functions."""
    nodes = ast.parse((ROOT / file).read_bytes()).body
    functions = {x.name: ast.unparse(x) for x in nodes if isinstance(x, ast.FunctionDef)}
    return "".join(ast.unparse(x) for x in nodes if not isinstance(x, ast.FunctionDef)), functions


@every_case
def test_the_test_that_vouches_for_a_case_exists_and_is_never_skipped(case):
    file, function = case.vouched_by.split("::")
    statements, functions = parts_of(file)
    helpers = [text for name, text in functions.items() if f"{name}(" in functions[function]]
    assert not re.search(
        r"pytest\.(mark\.)?(skip|importorskip|xfail)", statements + "".join(helpers)
    )


def test_the_manifest_and_the_files_are_those_of_the_cases():
    manifest = json.loads((reference_folder() / "manifest.json").read_bytes())
    assert manifest["cases"] == {case.name: manifest_entry(case) for case in CASES}
    assert {path.stem for path in reference_folder().glob("*.npz")} == set(manifest["cases"])
    assert sum(path.stat().st_size for path in reference_folder().iterdir()) < 5e6


@every_case
def test_the_recipe_tells_a_port_about_each_output(case):
    named, outputs = re.findall("`(.*?)`", case.recipe), load_case(case, reference_folder())[1]
    assert [output for output in outputs if not any(fnmatch(output, x) for x in named)] == []


def test_the_functions_that_the_recipes_cite_exist():
    sources = [*ROOT.glob("escher101/**/*.py"), *ROOT.glob("isingprior/**/*.py")]
    for case in CASES:
        cited = re.findall(r"`([\w/]+\.py)::(\w+)`", case.recipe)
        assert cited, case.name
        for file, name in cited:
            text = "".join(
                x.read_text("utf-8") for x in sources if x.as_posix().endswith(f"/{file}")
            )
            assert re.search(rf"(def|class) {name}\b", text), f"{case.name}: {file}::{name}"


@every_case
def test_the_arrays_are_laid_out_as_the_manual_says(case):
    for arrays in load_case(case, reference_folder()):
        assert all(array.flags.c_contiguous for array in arrays.values())
        assert all(re.fullmatch("f[48]|i[148]|[ub]1", x.dtype.str[1:]) for x in arrays.values())


def test_the_planted_bugs_fit_todays_code():
    for file, edits in EDITS.items():
        text = (ROOT / file).read_text("utf-8")
        assert not [bug for bug, old, _ in edits if text.count(old) != 1], file
