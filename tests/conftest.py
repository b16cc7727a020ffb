import re
import sys

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

from escher_ising.backend import device_module
from escher_ising.errors import InputError

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=25,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--gpu", action="store_true", help="use the real CuPy, not the stand-in")
    parser.addoption("--device-only", action="store_true", help="only the tests that use CuPy")


def pytest_configure(config):
    """Without a card, one line says so, in place of an error from every test."""
    if config.getoption("--gpu"):
        try:
            device_module("cuda")
        except InputError as error:
            raise pytest.UsageError(str(error)) from error


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    """A card's Python may lack the packages that read tables. Anywhere else, that is an error."""
    report = yield
    missing = re.search(r"No module named '(h5py|openpyxl|pandas)'", report.longreprtext)
    if missing and collector.config.getoption("--gpu"):
        report.outcome, report.longrepr = "skipped", (str(collector.path), 0, missing[0])
    return report


def pytest_collection_modifyitems(config, items):
    if config.getoption("--device-only"):
        items[:] = [item for item in items if "cupy" in getattr(item, "fixturenames", ())]


@pytest.fixture(autouse=True)
def _no_progress_in_logs(monkeypatch):
    """Or what a command prints would depend on the speed of the machine."""
    monkeypatch.setattr("escher_ising.progress.LOG_PACE", (1e6, 1e6))


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def cupy(request, monkeypatch):
    """CuPy, for this test and all that it calls: the stand-in, or with --gpu the real one."""
    if not request.config.getoption("--gpu"):
        from tests.cupy_standin import MODULES

        for name, module in MODULES.items():
            monkeypatch.setitem(sys.modules, name, module)
    return device_module("cuda")


@pytest.fixture
def counts(request):
    """The launches, waits and bytes that a card would have had. Clear it, run, and read it."""
    if request.config.getoption("--gpu"):
        pytest.skip("only the stand-in counts")
    from tests.cupy_standin import COUNTS

    with COUNTS.counting():
        yield COUNTS


@pytest.fixture
def waits(counts):
    """A list that gains a name whenever the host waits for the device."""
    return counts.waits
