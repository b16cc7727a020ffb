"""What a card would have been asked to do: the tallies. costs.py says what each call adds."""

from collections import Counter
from contextlib import contextmanager
from threading import Lock


class Counts:
    """Clear it, run a job, and read it. Printed, it is a table of the dearest operations."""

    def __init__(self):
        self.on, self._lock = False, Lock()
        self.waits = []  # the name of each operation that has made the host wait for the device
        self.plans = set()  # the kinds of FFT: each needs a plan, and CuPy keeps 16
        self.launches_by, self.moved_by, self.hidden_by = Counter(), Counter(), Counter()
        self.transferred = 0  # bytes between the host and the device, either way

    def clear(self):
        for tally in (self.waits, self.plans, self.launches_by, self.moved_by, self.hidden_by):
            tally.clear()
        self.transferred = 0

    @contextmanager
    def counting(self):
        """Outside of this only the waits are noted, which keeps the other tests quick."""
        self.clear()
        self.on = True
        try:
            yield self
        finally:
            self.on = False

    def add(self, name, moved, launches=1, hidden=False):
        with self._lock:
            self.launches_by[name] += launches
            self.moved_by[name] += moved
            self.hidden_by[name] += moved * hidden

    def transfer(self, name, nbytes):
        """A copy between the host and the device is queued as a kernel is, and counts as one."""
        if self.on:
            self.add(name, 0)
            self.transferred += nbytes

    @property
    def launches(self):
        return self.launches_by.total()

    @property
    def moved(self):
        """The bytes that kernels read and write, with the hidden ones."""
        return self.moved_by.total()

    @property
    def hidden(self):
        """The bytes read and written by copies that the code does not show."""
        return self.hidden_by.total()

    @property
    def hidden_share(self):
        return self.hidden / max(self.moved, 1)

    def __repr__(self):
        def row(name, launches, moved, hidden):
            return f"{name:20}{launches:10,}{moved / 1e6:12,.1f}{hidden / 1e6:12,.1f}"

        tallies = (self.launches_by, self.moved_by, self.hidden_by)
        dearest = {name: 0 for tally in tallies for name, n in tally.most_common(6) if n}
        return "\n".join(
            [
                f"{'':20}{'launches':>10}{'MB moved':>12}{'MB hidden':>12}",
                *(row(name, *(tally[name] for tally in tallies)) for name in dearest),
                row("in all", self.launches, self.moved, self.hidden),
                f"waits: {dict(Counter(self.waits))}",
            ]
        )


COUNTS = Counts()
