"""This build opens what a release stored. RELEASED_FIRN names that release's binary, and is by default this one."""

import json
import os
import subprocess
import sys

import pytest
import requests

from releases import sample
from support.access import ROOT
from support.athena import Athena
from support.ingest import becomes
from support.server import BINARY, REGION, REPOSITORY

# These have rows only in a cluster, with a cold store or an S3 store, or while something is under way or amiss.
PASSING = {"compaction_shares", "nodes", "pins", "part_checksums", "uploads", "file_reads", "journal", "stream_rejects"}
PASSING |= {"declined_snapshots", "held_versions", "missed_roots", "receipts", "released_files", "second_names"}
EMPTY_TABLES = """
import sqlite3, sys
database = sqlite3.connect(sys.argv[1])
names = [name for (name,) in database.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")]
print(*(name for name in names if not database.execute(f"SELECT 1 FROM {name}").fetchone()))
"""
RELEASED = os.environ.get("RELEASED_FIRN")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    variables = {"FIRN": RELEASED or str(BINARY), "PYTHONPATH": f"{REPOSITORY}:{REPOSITORY}/tests"}
    written = tmp_path_factory.mktemp("released")
    subprocess.run([sys.executable, sample.__file__, written], env=os.environ | variables, check=True)
    return written


def test_everything_is_there_and_goes_on(folder):
    empty = subprocess.check_output([sys.executable, "-c", EMPTY_TABLES, folder / "data/firn.db"], text=True).split()
    assert set(empty) - PASSING == set(), "the sample must have every kind of state"

    facts = json.loads((folder / "facts.json").read_text())
    with sample.serving(folder) as server:
        lost = {}
        for name, words in facts["replies"].items():
            reply = sample.READS[name].send(server, ROOT.keys, facts["arguments"][name])
            lost[name] = set(words) - set(sample.words_of(server, reply))
        assert {name: words for name, words in lost.items() if words} == {}

        assert server.client("s3tables").list_tags_for_resource(resourceArn=facts["source"])["tags"] == {"team": "data"}
        source, standby, delivery = (
            Athena.in_bucket(server, facts[name]) for name in ("source", "standby", "delivery")
        )
        source.run("INSERT INTO v3 VALUES (5, 'asia')")
        assert source.value("SELECT total FROM total") == 12
        for table in "v2", "v3":
            becomes(lambda table=table: standby.rows(f"SELECT id FROM {table} ORDER BY id"), [(1,), (2,), (4,), (5,)])
            scanned = server.catalog(facts["source"]).load_table(("shop", table)).scan().to_arrow()
            assert sorted(scanned["id"].to_pylist()) == [1, 2, 4, 5]
            server.run(BINARY, "check", f"{facts['source'].split('/')[1]}.shop.{table}")
        server.client("firehose").delete_delivery_stream(DeliveryStreamName=facts["delivery"].split("/")[1])
        assert delivery.rows("SELECT id FROM events") == [(7,)]
        assert server.client("s3tables", keys=facts["reader"]).list_table_buckets()["tableBuckets"]
        headers = {"x-firn-console": "1", "Host": "firn", "Cookie": facts["cookie"]}
        assert requests.get(f"{server.url}/console/api/s3tables/{REGION}/buckets", headers=headers, timeout=60).ok
