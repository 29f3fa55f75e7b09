"""Three nodes under load, while one is killed, one is paused past its lease, and their backends restart."""

import collections
import itertools
import json
import random
import signal
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor

from botocore.exceptions import BotoCoreError, ClientError

from support.athena import Athena, QueryError
from support.checks import eventually
from support.ingest import Delivery, becomes, listed


class Load:
    """Writes numbers through any node, and remembers which were acknowledged and which may have landed."""

    def __init__(self, delivery, nodes):
        self.stream, self.stop, self.numbers = delivery.stream, threading.Event(), itertools.count()
        self.acknowledged, self.doubtful = collections.defaultdict(set), collections.defaultdict(set)
        self.sessions = [Athena.in_bucket(node, delivery.bucket_arn) for node in nodes]
        self.firehoses = [node.client("firehose", read_timeout=2) for node in nodes]
        for session, node in zip(self.sessions, nodes, strict=True):
            session.client = node.client("athena", read_timeout=2)

    def insert(self, rng, number):
        """A client that gets no answer asks another node, with the same token."""
        token = str(uuid.uuid4())
        while not self.stop.is_set():
            try:
                return rng.choice(self.sessions).run(f"INSERT INTO inserted VALUES {number}", ClientRequestToken=token)
            except QueryError as error:
                if error.name == "OUTCOME_UNKNOWN":
                    raise
                return None
            except (BotoCoreError, ClientError):
                self.stop.wait(0.05)
        raise QueryError("OUTCOME_UNKNOWN")

    def put(self, rng, number):
        return rng.choice(self.firehoses).put_record(**self.stream, Record={"Data": json.dumps({"id": number})})

    def keep_writing(self, table, seed):
        rng, write = random.Random(seed), self.insert if table == "inserted" else self.put
        while not self.stop.wait(0.05):
            number = next(self.numbers)
            try:
                if write(rng, number):
                    self.acknowledged[table].add(number)
            except (BotoCoreError, ClientError, QueryError):
                self.doubtful[table].add(number)

    def goes_on(self):
        before = {table: len(self.acknowledged[table]) for table in ("inserted", "streamed")}
        eventually(lambda: all(len(self.acknowledged[table]) >= count + 5 for table, count in before.items()), 180)


def test_nothing_acknowledged_is_lost_and_nothing_is_applied_twice(cluster, backends):
    nodes = [cluster.node("--automatic-maintenance", "true") for _ in range(3)]
    delivery = Delivery(nodes[0])
    for table in "inserted", "streamed":
        delivery.athena.run(f"CREATE TABLE {table} (id bigint)")
    delivery.create(listed("streamed"))
    load = Load(delivery, nodes)
    faults = [
        (nodes[1].kill, nodes[1].start),
        (lambda: nodes[2].process.send_signal(signal.SIGSTOP), lambda: nodes[2].process.send_signal(signal.SIGCONT)),
        (backends.postgres.crash, backends.postgres.start),
        (backends.store.kill, backends.store.start),
    ]
    with ThreadPoolExecutor(4) as pool:
        writers = [
            pool.submit(load.keep_writing, table, seed) for seed, table in enumerate(["inserted", "streamed"] * 2)
        ]
        try:
            for turn, (begin, end) in enumerate(faults):
                load.goes_on()
                begin()
                try:
                    if turn < 2:
                        eventually(lambda: cluster.query("SELECT count(*) FROM nodes") == [(2,)])
                        load.goes_on()
                finally:
                    end()
                if turn < 2:
                    eventually(lambda: cluster.query("SELECT count(*) FROM nodes") == [(3,)])
            load.goes_on()
        finally:
            load.stop.set()
        for writer in writers:
            writer.result()

    becomes(lambda: cluster.query("SELECT count(*) FROM stream_batches"), [(0,)])
    for table, acknowledged in load.acknowledged.items():
        ids = [row["id"] for row in delivery.scan(table)]
        assert len(ids) == len(set(ids))
        assert acknowledged <= set(ids) <= acknowledged | load.doubtful[table]
        delivery.firn("check", table)
