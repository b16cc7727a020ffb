"""The scripts of `make gpu` run to their end, on the smallest inputs. Their times mean nothing."""

import runpy
import sys
from pathlib import Path

import pytest

BENCHMARKS = Path(__file__).parent.parent / "benchmarks"


@pytest.fixture
def rows_of(cupy, monkeypatch, capsys):
    monkeypatch.syspath_prepend(BENCHMARKS)

    def run(script, *options):
        monkeypatch.setattr("timing.best_times", lambda *jobs, rounds: [(j(), 1)[1] for j in jobs])
        monkeypatch.setattr(sys, "argv", [script, *options])
        runpy.run_path(str(BENCHMARKS / script), run_name="__main__")
        return [line for line in capsys.readouterr().out.splitlines() if line.endswith("×")]

    return run


def test_the_check_goes_on_after_a_failure_and_sums_up(capfd):
    script = runpy.run_path(str(BENCHMARKS / "gpu_check.py"))
    step, check = script["Step"], script["check"]
    good = {"absent": step("-c 1/0", ("no_such_package",)), "good": step("-c print(6*7)")}
    assert check({"bad": step("-c exit(3)"), **good}) == 1
    log, summary = capfd.readouterr().out.split("== summary")
    assert "\n42\n" in log
    outcomes = [row.partition(" s  ")[2] for row in summary.strip().splitlines()]
    assert outcomes == ["FAILED: exit status 3", "skipped: it needs no_such_package", "ok"]
    assert check(good) == 0
    assert check({"slow": step("-c __import__('time').sleep(60)")}, most_seconds=0.05) == 1


@pytest.mark.filterwarnings("ignore::isingprior.DataWarning")
def test_the_gpu_beside_the_cpu(rows_of):
    assert len(rows_of("gpu.py", "--scale=0.002")) == 12


def test_a_job_needs_no_optional_package(rows_of, monkeypatch):
    monkeypatch.setitem(sys.modules, "threadpoolctl", None)
    monkeypatch.delitem(sys.modules, "timing", raising=False)
    assert len(rows_of("gpu.py", "kmeans", "--scale=0.002")) == 1


def test_the_other_jobs_run_after_one_has_failed(rows_of, monkeypatch, capsys):
    monkeypatch.setattr("isingprior.dither", None)
    with pytest.raises(SystemExit, match="failed: dither"):
        rows_of("gpu.py", "dither", "kmeans", "--scale=0.002")
    assert "k-means" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("job", "count", "launches", "waits"),
    [("tune", 34, 400, 30), ("dither", 2, 0, 0), ("classify", 3, 0, 0), ("network", 3, 200, 2)],
)
def test_no_launch_is_spent_on_a_solvers_step_or_a_small_picture(
    job, count, launches, waits, cupy, counts, monkeypatch, tmp_path
):
    monkeypatch.syspath_prepend(BENCHMARKS)
    monkeypatch.chdir(tmp_path)
    script = runpy.run_path(str(BENCHMARKS / "launches.py"))
    script["count_for"](script["JOBS"][job][2](count, "cuda"))
    assert counts.launches <= launches and len(counts.waits) <= waits, counts
    assert bool(counts.launches) == bool(launches)


def test_the_gpu_beside_pytorch(rows_of):
    pytest.importorskip("torch")
    assert (
        len(rows_of("network.py", "1", "--device=cuda", "--peer-device=cpu", "--speed-only")) == 4
    )
