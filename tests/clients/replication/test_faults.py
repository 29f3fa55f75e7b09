"""Seeded work, kills and a bad network. The replica always equals a committed state, and in the end the last."""

import http.client
import random
import threading
import time

import pytest

from support.table_commands import scan_ids

STEPS = 40


class Saboteur:
    """Delays, cuts and drops what passes the proxy, and kills a server when told to, at one of the next requests."""

    def __init__(self, seed):
        self.rng, self.lock = random.Random(seed), threading.Lock()
        self.victim, self.struck = None, threading.Event()

    def __call__(self, request, forward):
        with self.lock:
            roll, after = self.rng.random(), self.rng.random() < 0.5
            victim = self.victim if self.rng.random() < 0.25 else None
            self.victim = None if victim else self.victim
        try:
            if victim:
                if after:
                    forward()
                victim.kill()
                self.struck.set()
                return None
            if roll < 0.02:
                return None
            time.sleep(0.02 if roll < 0.2 else 0)
            answer = forward()
        except (OSError, http.client.HTTPException):
            return None
        return None if roll > (0.8 if "Advance" in request.path else 0.98) else answer


class Trial:
    def __init__(self, pair, seed):
        self.near, self.far, self.rng = pair.near, pair.far, random.Random(seed)
        self.saboteur = pair.proxy.meddle = Saboteur(seed)
        self.rows, self.states, self.next_id = set(), {}, 0  # The rows of each snapshot there has been.

    def note(self):
        for snapshot in self.near.snapshots():
            self.states.setdefault(snapshot, sorted(self.rows))

    def insert(self):
        ids = range(self.next_id, self.next_id + self.rng.randint(1, 5))
        self.near.insert(*ids)
        self.rows |= set(ids)
        self.next_id = ids.stop

    def delete(self):
        doomed = self.rng.choice(sorted(self.rows) or [-1])
        self.near.sql.run(f"DELETE FROM orders WHERE id = {doomed}")
        self.rows.discard(doomed)

    def update(self):
        self.near.sql.run(f"UPDATE orders SET note = 'new' WHERE id % 3 = {self.rng.randrange(3)}")

    def compact(self):
        self.near.sql.run("OPTIMIZE orders REWRITE DATA USING BIN_PACK")

    def expire_source(self):
        self.compact()
        self.note()
        self.near.expire()

    def expire_replica(self):
        self.far.expire()

    def crash(self):
        """While a commit's files are on their way, or else while idle."""
        victim = self.rng.choice([self.near, self.far]).server
        self.rng.choice([self.insert, self.compact, self.expire_source])()
        self.note()
        self.saboteur.victim = victim
        self.saboteur.struck.wait(0.2)
        with self.saboteur.lock:
            spared, self.saboteur.victim = self.saboteur.victim, None
        if spared:
            victim.kill()
        else:
            self.saboteur.struck.wait()
        self.saboteur.struck.clear()
        victim.start()

    def check_replica(self):
        table = self.far.load()
        if snapshot := table.current_snapshot():
            assert scan_ids(table) == self.states[snapshot.snapshot_id]


@pytest.mark.parametrize(
    ("seed", "version", "replica_expires"), [(1, 2, False), (2, 3, False), (3, 2, True), (4, 3, True)]
)
def test_the_replica_is_always_a_committed_state_and_converges(pair, seed, version, replica_expires):
    near, far = pair.near, pair.far
    near.create(version=version)
    near.replicate(far)
    near.replicated()
    trial = Trial(pair, seed)
    steps = [trial.insert, trial.insert, trial.delete, trial.update, trial.compact, trial.expire_source, trial.crash]
    for _ in range(STEPS):
        trial.rng.choice(steps + [trial.expire_replica] * replica_expires)()
        trial.note()
        trial.check_replica()

    pair.mend()
    near.replicated()
    assert far.ids() == near.ids() == sorted(trial.rows)
    assert not far.check()["problems"]
    table = far.load()
    kept = {snapshot: scan_ids(table, snapshot_id=snapshot) for snapshot in far.snapshots()}
    assert list(kept.items()) == list(trial.states.items())[-len(kept) if replica_expires else 0 :]
