"""Faults of every kind, while everything runs. `./dev test --faults` has many more rounds than CI."""

import datetime
import random
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

import botocore.auth
import botocore.crt.auth
import pytest

from support.checks import eventually
from support.dynamodb import FakeTable
from support.faults.machine import Machine
from support.faults.workload import Workload
from support.s3_objects import MIB
from support.s3_process import descriptors_of
from support.server import memory_of
from support.workers import workers

FAULTS_IN_A_ROUND = 25
HOUR = 3600


def for_a_while(holder, name, value, rng):
    setattr(holder, name, value)
    time.sleep(rng.uniform(0.1, 0.7))
    setattr(holder, name, 0)


def jump_clock(machine, rng):
    machine.control.clock_offset_seconds = rng.choice([-HOUR, -2, 0, 2, 90, 2 * HOUR, 100 * HOUR, 130 * HOUR])


FAULTS = [
    lambda machine, _: machine.restart(),
    lambda machine, _: machine.cut_power(),
    lambda machine, rng: for_a_while(machine.control, "is_full", 1, rng),
    lambda machine, rng: for_a_while(machine.control, "fails_one_in", rng.choice([3, 20, 100]), rng),
    lambda machine, rng: for_a_while(machine, "loses_one_in", 3, rng),
    jump_clock,
]


def pytest_generate_tests(metafunc):
    if "seed" in metafunc.fixturenames:
        metafunc.parametrize("seed", range(-(-metafunc.config.getoption("fault_count") // FAULTS_IN_A_ROUND)))


@pytest.fixture
def campaign(tmp_path, monkeypatch):
    """Runs one round on a new server. The seed fixes the faults and the choices, but not how threads interleave."""

    def run(seed, faults):
        rng = random.Random(seed)
        with FakeTable(seed) as source, Machine(tmp_path, source.url, seed) as machine, ThreadPoolExecutor(16) as pool:

            def now(**_):
                shifted = time.time() + machine.control.clock_offset_seconds
                return datetime.datetime.fromtimestamp(shifted, datetime.UTC).replace(tzinfo=None)

            for signer in botocore.auth, botocore.crt.auth:
                monkeypatch.setattr(signer, "get_current_datetime", now)
            workload = Workload(machine, source)
            running = [pool.submit(workload.keep_doing, work, rng.random()) for work in workload.workers()]

            def goes_on(*kinds):
                before = workload.successes.copy()

                def has_moved():
                    for worker in running:
                        assert not worker.done() or worker.result()
                    return all(workload.successes[kind] > before[kind] for kind in kinds)

                eventually(has_moved, 120)

            try:
                for fault in faults(rng):
                    # Some faults strike while the last is still being recovered from.
                    if rng.random() < 0.7:
                        goes_on("update", "stream")
                    time.sleep(rng.uniform(0, 0.2))
                    fault(machine, rng)
                machine.control.clock_offset_seconds = 0  # PyIceberg's clock is the real one.
                goes_on(*(work.__name__ for work in workload.workers()))
            finally:
                workload.stop.set()
            for worker in running:
                worker.result()
            workload.check_at_rest()

    return run


def test_nothing_acknowledged_is_lost_and_nothing_is_applied_twice(campaign, seed):
    campaign(seed, lambda rng: FAULTS + rng.choices(FAULTS, k=FAULTS_IN_A_ROUND - len(FAULTS)))


def test_work_goes_on_after_the_clock_has_been_ahead(campaign):
    def run_ahead(machine, _):
        machine.control.clock_offset_seconds = 2 * HOUR
        time.sleep(3)  # Every thread that polls begins a wait.

    campaign(0, lambda _: [run_ahead])


def test_the_campaign_notices_a_disk_that_does_not_sync(campaign):
    def skip_syncs(machine, _):
        machine.control.skips_syncs = 1
        time.sleep(3)
        machine.cut_power()
        machine.control.skips_syncs = 0

    with pytest.raises(AssertionError, match=r"acknowledged, and lost|was raised|although refused"):
        campaign(0, lambda _: [skip_syncs])


@pytest.mark.timeout(0)
def test_a_long_run_ends_with_flat_memory_and_descriptors(campaign, request):
    minutes = request.config.getoption("soak_minutes") or pytest.skip("give --soak-minutes")
    samples = []

    def sample(machine, _):
        machine.control.skips_syncs = 1  # The copies that a power cut needs would take most of the time.
        time.sleep(10)
        server = machine.server
        largest_worker = max(map(memory_of, workers(server)), default=0)
        samples.append((server.memory_bytes() / MIB, largest_worker / MIB, descriptors_of(server)))

    campaign(0, lambda _: [sample] * (6 * minutes))
    quarters = [samples[len(samples) * part // 4 : len(samples) * (part + 1) // 4] for part in range(4)]
    # Workers fill a cache until they are replaced, so their median would depend on when that falls.
    memory, worker, descriptors = (
        [round(summary(one[figure] for one in quarter), 1) for quarter in quarters]
        for figure, summary in enumerate([statistics.median, max, statistics.median])
    )
    print(f"By quarter, the server's MiB: {memory}; its largest worker's: {worker}; descriptors: {descriptors}")
    assert memory[3] < 1.1 * memory[1]
    assert worker[3] < 1.2 * worker[1]
    assert descriptors[3] < descriptors[1] + 20
