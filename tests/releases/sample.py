"""Writes a small data folder with every kind of stored state, and what the server said of it.

FIRN=/that/release/firn PYTHONPATH=.:tests ./dev run python tests/releases/sample.py FOLDER

Copy the result only with its extended attributes. Its query result and session last for half a day.
"""

import contextlib
import json
import re
import sys
from pathlib import Path

import requests

from support.access import ROOT, allow, make_user
from support.dynamodb import FakeTable
from support.ingest import Delivery, listed, server_reading
from support.replication import FAR, Site
from support.walk import ROWS
from support.walk.world import World

READS = {
    f"{row.protocol} {row.operation} {row.arguments}": row
    for row in ROWS
    # The others tell of the process, or hand out something new each time.
    if not row.is_change
    and not row.fails
    and row.protocol != "monitoring"
    and not re.search("Token|Cred|sign", row.operation)
}
STATEMENTS = [
    "CREATE TABLE v2 (id bigint, region string) PARTITIONED BY (region)",
    "CREATE TABLE v3 (id bigint, region string) TBLPROPERTIES ('format_version'='3')",
    "CREATE VIEW total AS SELECT sum(id) AS total FROM v2",
    *(f"INSERT INTO {table} VALUES ({n}, 'eu'), ({n + 1}, 'us')" for table in ("v2", "v3") for n in (1, 3)),
    "OPTIMIZE v2 REWRITE DATA USING BIN_PACK",
    *(f"DELETE FROM {table} WHERE id = 3" for table in ("v2", "v3")),
]


@contextlib.contextmanager
def serving(folder):
    with FakeTable() as source, server_reading(source.url, folder, "--postgres-hosts", "127.0.0.1:1") as server:
        yield server


def words_of(server, reply):
    """A later release may say more, and in another order."""
    text = reply.text.replace(server.url, "")
    return sorted(set(re.findall(r"[\w.-]+", re.sub(r'"now_ms":\d+|"lag_ms":\d+|RequestId>[^<]+|at 0x\w+', "", text))))


def write(folder):
    with serving(folder) as server:
        user, delivery, standby = make_user(server), Delivery(server), Site(server, FAR, namespace=False)
        reader = make_user(server, allow("s3tables:*"))
        source = Site(server)
        for statement in STATEMENTS:
            source.sql.run(statement)
        source.replicate(standby)
        source.expire("v2")
        for table in "v2", "v3":
            source.replicated(table)
        delivery.athena.run("CREATE TABLE events (id bigint)")
        delivery.create(listed("events"), BufferingHints={"SizeInMBs": 1, "IntervalInSeconds": 900})
        delivery.put({"id": 7})
        key = {"access_key_id": reader.keys[0], "secret_access_key": reader.keys[1]}
        headers = {"x-firn-console": "1", "Host": "firn"}
        cookie = requests.post(f"{server.url}/console/session", json=key, headers=headers, timeout=60).headers[
            "Set-Cookie"
        ]

        arguments = {name: row.prepare(World(server, user)) for name, row in READS.items()}
        world = World(server, user)
        for state in "administrator", "grant", "membership", "old_version", "warehouse_upload":
            getattr(world, state)
        server.client("s3").delete_object(Bucket=world.warehouse, Key=world.warehouse_key)
        source.s3tables.tag_resource(resourceArn=source.arn, tags={"team": "data"})
        replies = {name: words_of(server, row.send(server, ROOT.keys, arguments[name])) for name, row in READS.items()}
        # The server is killed at once, so that this commit is likely to be only in the journal.
        source.sql.run("INSERT INTO v2 VALUES (5, 'asia')")
    facts = {"arguments": arguments, "replies": replies, "source": source.arn, "standby": standby.arn}
    facts |= {"delivery": delivery.bucket_arn, "reader": reader.keys, "cookie": cookie.partition(";")[0]}
    (folder / "facts.json").write_text(json.dumps(facts, indent=1))


if __name__ == "__main__":
    (target := Path(sys.argv[1])).mkdir(exist_ok=True)
    write(target.resolve())
