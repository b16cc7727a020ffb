import io
import os
import queue
import sys
from types import SimpleNamespace

import pytest

from escher_ising import progress
from escher_ising.commands import tell
from escher_ising.progress import CLEAR_LINE, LOG_PACE, progress_bar, track


class Terminal(io.StringIO):
    def isatty(self):
        return True

    def lines(self):
        return self.getvalue().split(CLEAR_LINE)[1:]


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(progress, "time", clock)
    monkeypatch.setattr(progress, "LOG_PACE", LOG_PACE)  # which other tests do without
    return clock


@pytest.fixture
def drawn(clock, monkeypatch):
    """What a terminal shows, line after line, for calls (seconds, done, total[, note])."""

    def drawn(*calls, stream=Terminal):
        monkeypatch.setattr(sys, "stderr", stream())
        with progress_bar("job") as report:
            for clock.now, *arguments in calls:
                report(*arguments)
        return Terminal.lines(sys.stderr)

    monkeypatch.setenv("COLUMNS", "40")
    return drawn


def test_a_bar_shows_the_time_left_and_is_cleared_at_the_end(drawn):
    lines = drawn((0, 0, 4000), (30, 1000, 4000, "loss 2"))
    assert lines == ["job 1,000/4,000, 0:01:30 left  loss 2", ""]


def test_a_resumed_job_counts_only_its_own_steps_for_the_time_left(drawn):
    assert drawn((0, 80, 100), (5, 90, 100))[0].startswith("job 90/100, 0:00:05 left")


def test_each_stage_of_a_job_has_its_own_time_left(drawn):
    lines = drawn((0, 1, 9), (600, 9, 9), (601, 1, 5), (603, 2, 5))
    assert lines[-2] == "job 2/5, 0:00:06 left"


def test_a_short_job_shows_nothing(drawn):
    assert drawn((0.1, 1, 2), (0.9, 2, 2)) == [""]


def test_a_bar_is_redrawn_a_few_times_a_second_at_most(drawn):
    assert 4 <= len(drawn(*[(1 + step / 1000, step, 1000) for step in range(1000)])) <= 6


def test_a_bar_fits_the_line(drawn):
    assert len(drawn((2, 1, 2, "note " * 20))[0]) == 39


def test_a_log_gets_nothing_of_a_short_job(drawn):
    drawn((0, 0, 2), (5, 1, 2), stream=io.StringIO)
    assert sys.stderr.getvalue() == ""


def test_a_log_gets_a_plain_line_twice_a_minute(drawn):
    drawn(*[(second, second, 60) for second in range(61)], stream=io.StringIO)
    assert sys.stderr.getvalue() == "job 10/60, 0:00:50 left\njob 40/60, 0:00:20 left\n"


def test_a_log_shows_life_during_one_long_step(monkeypatch):
    lines = queue.Queue()
    monkeypatch.setattr("escher_ising.progress.LOG_PACE", (0, 0.01))
    monkeypatch.setattr("escher_ising.progress.print_line", lambda line, _: lines.put(line))
    with progress_bar("runs") as progress:
        progress(0, 5)
        assert [lines.get(timeout=60) for _ in range(3)] == ["runs 0/5"] * 3


def test_a_job_goes_on_when_the_logs_reader_has_gone(clock, monkeypatch):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as log:
        monkeypatch.setattr(sys, "stderr", log)
        for _ in track(range(3), "job", total=3):
            clock.now += 60
    assert clock.now == 180


def test_a_message_takes_the_place_of_the_bar(clock, monkeypatch):
    monkeypatch.setattr(sys, "stderr", Terminal())
    for letter in track("ab", "letters", total=2):
        clock.now += 2
        tell(letter)
    lines = [line.rstrip(" ") for line in sys.stderr.lines()]
    assert lines == ["a\n", "letters 1/2", "b\n", "letters 2/2, 0:00:00 left", ""]
