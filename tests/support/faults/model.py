"""What the tables may hold, given what their writers were told. Each part is thread-safe."""

import collections
import threading


class Numbers:
    """A table of unique ids. A change is open until it is known to have landed or not, which may be never."""

    def __init__(self):
        self.lock, self.next = threading.Lock(), 0
        self.surely, self.gone = set(), set()  # Known to have been inserted; known not to be there.
        self.doomed = set()  # A delete has been sent.

    def begin_insert(self, count):
        with self.lock:
            ids = range(self.next, self.next + count)
            self.next += count
            return ids

    def end_insert(self, ids, landed):
        """`landed` is None if nobody knows."""
        with self.lock:
            if landed is not None:
                (self.surely if landed else self.gone).update(ids)

    def begin_delete(self, rng):
        with self.lock:
            chosen = rng.choice(sorted(self.surely - self.doomed) or [-1])
            self.doomed.add(chosen)
            return chosen

    def end_delete(self, chosen, landed):
        with self.lock:
            if landed:
                self.gone.add(chosen)

    def check(self, read):
        """`read()` gives the ids. Others may write meanwhile."""
        with self.lock:
            surely, gone = set(self.surely), set(self.gone)
        ids = read()
        with self.lock:
            assert [one for one, count in collections.Counter(ids).items() if count > 1] == [], "applied twice"
            assert surely - self.doomed - set(ids) == set(), "acknowledged, and lost"
            assert gone & set(ids) == set(), "there, although refused or deleted"
            assert all(0 <= one < self.next for one in ids), "never written"


class Counters:
    """Rows whose numbers are raised by one at a time."""

    def __init__(self, rows):
        self.lock, self.least, self.begun, self.refused = threading.Lock(), [0] * rows, [0] * rows, [0] * rows

    def begin(self, rng):
        with self.lock:
            row = rng.randrange(len(self.least))
            self.begun[row] += 1
            return row

    def end(self, row, landed):
        with self.lock:
            if landed is not None:
                (self.least if landed else self.refused)[row] += 1

    def check(self, read):
        """`read()` gives each row's id and number."""
        with self.lock:
            least, refused = list(self.least), list(self.refused)
        rows = sorted(read())
        assert [row for row, _ in rows] == list(range(len(least))), f"a row was lost or doubled: {rows}"
        for row, number in rows:
            assert least[row] <= number <= self.begun[row] - refused[row], f"row {row} was raised {number} times"
