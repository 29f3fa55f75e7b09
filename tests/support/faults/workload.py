"""Writers of every kind, with maintenance and replication, and the checks of what they leave."""

import base64
import collections
import contextlib
import json
import os
import random
import subprocess
import threading
import uuid

from botocore.exceptions import BotoCoreError, ClientError

from support.athena import QueryError
from support.faults.model import Counters, Numbers
from support.ingest import Delivery, Target, becomes, listed
from support.replication import FAR, Site, replicated, replicator, rule
from support.server import BINARY, REGION

TROUBLE = BotoCoreError, ClientError, QueryError
COUNTERS = 3


class Workload:
    def __init__(self, machine, source):
        self.machine, self.source, self.stop = machine, source, threading.Event()
        self.lake, self.target = Delivery(machine.server), Target(machine.server)
        self.standby = Site(machine.server, FAR, namespace=False)
        self.numbers = {name: Numbers() for name in ("loaded", "inserted", "streamed")}
        self.counters, self.successes = Counters(COUNTERS), collections.Counter()
        self.timeouts = 0  # Of `firn maintain`, in a row.

        run = self.lake.athena.run
        for name in self.numbers:
            run(f"CREATE TABLE {name} (id bigint) TBLPROPERTIES ('format_version'='{3 if name == 'inserted' else 2}')")
        run(f"CREATE TABLE counters AS SELECT id, 0 AS n FROM UNNEST(sequence(0, {COUNTERS - 1})) t(id)")
        self.lake.create(listed("streamed"), RetryOptions={"DurationInSeconds": 7200})
        source.write("first", 0)
        self.target.follow(source.arn)
        wanted = rule(replicator(machine.server).arn, self.standby.arn)
        machine.server.client("s3tables").put_table_bucket_replication(
            tableBucketARN=self.lake.bucket_arn, configuration=wanted
        )

    def firn(self, *arguments, region=REGION, **options):
        environment = os.environ | self.machine.server.client_variables(region) | self.machine.client_variables
        return subprocess.run(
            [BINARY, *arguments], env=environment, capture_output=True, text=True, check=False, **options
        )

    def tables(self):
        """Each with its region."""
        sites = (self.lake.name, REGION), (self.standby.name, FAR)
        tables = [(f"{bucket}.shop.{name}", region) for bucket, region in sites for name in [*self.numbers, "counters"]]
        return [*tables, (f"{self.target.name}.shop.items", REGION)]

    def change(self, sql):
        """Whether it landed, or None. Without an answer, it asks again with the same token."""
        token = str(uuid.uuid4())
        while not self.stop.is_set():
            try:
                query = self.lake.athena.client.start_query_execution(
                    QueryString=sql,
                    QueryExecutionContext={"Catalog": self.lake.athena.catalog, "Database": "shop"},
                    ClientRequestToken=token,
                )
                status = self.lake.athena.wait(query["QueryExecutionId"])["Status"]
                return (
                    None if "OUTCOME_UNKNOWN" in status.get("StateChangeReason", "") else status["State"] == "SUCCEEDED"
                )
            except TROUBLE:
                self.stop.wait(0.05)
        return None

    # Each of the workers does one thing, and returns whether that succeeded.

    def load(self, _):
        ids = self.numbers["loaded"].begin_insert(3)
        done = self.firn(
            "load", "-", f"{self.lake.name}.shop.loaded", input="id\n" + "".join(f"{one}\n" for one in ids)
        )
        assert done.returncode in (0, 1), done
        landed = None if "may or may not" in done.stderr else done.returncode == 0
        self.numbers["loaded"].end_insert(ids, landed)
        return landed

    def insert_or_delete(self, rng):
        model = self.numbers["inserted"]
        if rng.random() < 0.3:
            chosen = model.begin_delete(rng)
            model.end_delete(chosen, landed := self.change(f"DELETE FROM inserted WHERE id = {chosen}"))
        else:
            ids = model.begin_insert(2)
            model.end_insert(ids, landed := self.change(f"INSERT INTO inserted VALUES {ids[0]}, {ids[1]}"))
        return landed

    def update(self, rng):
        row = self.counters.begin(rng)
        self.counters.end(row, landed := self.change(f"UPDATE counters SET n = n + 1 WHERE id = {row}"))
        return landed

    def stream(self, _):
        ids = self.numbers["streamed"].begin_insert(2)
        with contextlib.suppress(*TROUBLE):
            self.lake.put(*({"id": one} for one in ids))
            self.numbers["streamed"].end_insert(ids, True)
            return True

    def change_source(self, rng):
        self.source.write(f"key-{rng.randrange(20)}", rng.choice([None, rng.randrange(1000)]))
        return True

    def maintain(self, rng):
        table, region = rng.choice(self.tables())
        self.stop.wait(0.3)
        try:
            done = self.firn(
                "maintain", table, "--expire-older-than", "0s", region=region, timeout=4 * 1.5**self.timeouts
            )
        except subprocess.TimeoutExpired:
            # After a crash, the request that it interrupted waits for a while. On a busy machine, all are slow.
            self.timeouts += 1
            return False
        self.timeouts = 0
        return done.returncode == 0

    def read(self, rng):
        """A query may fail during a fault, but never gives a wrong answer."""
        athena = self.lake.athena
        with contextlib.suppress(*TROUBLE):
            if name := rng.choice(["loaded", "inserted", None]):
                self.numbers[name].check(lambda: [one for (one,) in athena.rows(f"SELECT id FROM {name}")])
            else:
                self.counters.check(lambda: athena.rows("SELECT id, n FROM counters"))
            return True

    def workers(self):
        return [
            self.load,
            self.insert_or_delete,
            self.update,
            self.update,
            self.stream,
            self.change_source,
            self.maintain,
            self.read,
        ]

    def keep_doing(self, work, seed):
        rng = random.Random(seed)
        while not self.stop.wait(rng.uniform(0.02, 0.25)):
            self.successes[work.__name__] += bool(work(rng))

    def await_maintenance(self):
        """A request outlives its command, and would erase files under a reader. A later one waits for its turn."""
        for table, region in self.tables():
            done = self.firn("maintain", table, "--dry-run", region=region)
            assert done.returncode == 0, done.stderr

    def check_at_rest(self):
        """With PyIceberg, in both regions."""
        self.await_maintenance()
        streamed, s3tables = self.numbers["streamed"], self.machine.server.client("s3tables")
        # Deleting it delivers what it holds. After a jump of the clock, that may be to the error bucket.
        becomes(lambda: self.lake.firehose.delete_delivery_stream(**self.lake.stream) and True, True)
        files = [
            self.lake.s3.get_object(Bucket=self.lake.name, Key=key)["Body"].read() for key in self.lake.error_keys()
        ]
        aside = [
            json.loads(base64.b64decode(json.loads(line)["rawData"]))["id"]
            for file in files
            for line in file.splitlines()
        ]
        becomes(lambda: [(row["id"], row["n"]) for row in self.target.scan("items")], self.source.rows())
        self.target.firn("check", "items")

        for name in *self.numbers, "counters":
            replicated(
                s3tables,
                s3tables.get_table(tableBucketARN=self.lake.bucket_arn, namespace="shop", name=name)["tableARN"],
            )
            rows = self.lake.scan(name)
            if name == "counters":
                self.counters.check(lambda rows=rows: [(row["id"], row["n"]) for row in rows])
            else:
                self.numbers[name].check(
                    lambda name=name, rows=rows: [row["id"] for row in rows] + aside * (self.numbers[name] is streamed)
                )
            assert sorted(self.standby.load(name).scan().to_arrow().to_pylist(), key=lambda row: row["id"]) == rows
            self.lake.firn("check", name)
            assert self.standby.check(name)["problems"] == []
