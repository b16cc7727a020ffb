"""Progress, with the time left: one line that is redrawn on a terminal, and a few lines in a log.

Algorithms never print. A slow one takes a `progress` callback, and a command hands it a bar.
"""

import datetime
import os
import shutil
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Protocol, TextIO

# Seconds before the first line, so that a short job shows nothing, and between later ones
TERMINAL_PACE, LOG_PACE = (1, 0.2), (10, 30)
CLEAR_LINE = "\r\x1b[K"


class Progress(Protocol):
    def __call__(self, done: int, total: int, note: str = "") -> None: ...


def silent(done: int, total: int, note: str = "") -> None:
    """The default callback."""


def print_line(text: str, stream: TextIO) -> bool:
    """In place of any bar. False if the stream's reader has gone, which stops no job by itself."""
    _clear_line()
    try:
        print(text, file=stream, flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        return False
    return True


def _clear_line() -> None:
    """Take a bar off the screen, so that the next line of text starts clean."""
    if sys.stderr.isatty():
        print(CLEAR_LINE, end="", file=sys.stderr, flush=True)


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """A callback that reports on standard error. In a log, it repeats itself during a long step."""
    is_terminal, ended = sys.stderr.isatty(), threading.Event()
    quiet, interval = TERMINAL_PACE if is_terminal else LOG_PACE
    next_draw = time.monotonic() + quiet
    first: tuple[int, float] | None = None  # a resumed job does not start from zero
    latest = (0, 0, "")  # a lower count is the start of the job's next stage

    def draw(done: int, total: int, note: str = "") -> None:
        nonlocal next_draw, first, latest
        now = time.monotonic()
        if first is None or done < latest[0]:
            first = (done, now)
        latest = (done, total, note)
        if now < next_draw:
            return
        next_draw = now + interval
        line = f"{label} {done:,}/{total:,}"
        if done > first[0]:
            seconds = (now - first[1]) / (done - first[0]) * max(total - done, 0)
            line += f", {datetime.timedelta(seconds=round(seconds))} left"
        line = f"{line}  {note}".rstrip()
        if is_terminal:
            width = shutil.get_terminal_size().columns - 1
            print(CLEAR_LINE + line[:width], end="", file=sys.stderr, flush=True)
        else:
            print_line(line, sys.stderr)

    def repeat() -> None:
        while not ended.wait(interval):
            if first:
                draw(*latest)

    if not is_terminal:
        threading.Thread(target=repeat, daemon=True).start()
    try:
        yield draw
    finally:
        ended.set()
        _clear_line()


def track[T](items: Iterable[T], label: str, total: int) -> Iterator[T]:
    """The items, with a bar that counts them."""
    with progress_bar(label) as progress:
        for done, item in enumerate(items, start=1):
            yield item
            progress(done, total)
