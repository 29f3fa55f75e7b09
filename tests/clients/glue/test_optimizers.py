"""The table optimizer API. What depends on the clock is in tests/unit/maintenance/default_catalog_test.cc."""

import re
import sys

import pyarrow as pa
import pytest

from support.checks import eventually, refused
from support.server import ACCOUNT, REPOSITORY, Server
from support.table_commands import append_ids, scan_ids

IDS = pa.schema([("id", pa.int64())])
MEMBERS = {
    "compaction": "compactionConfiguration",
    "retention": "retentionConfiguration",
    "orphan_file_deletion": "orphanFileDeletionConfiguration",
}


def enabled(kind, **settings):
    role = f"arn:aws:iam::{ACCOUNT}:role/optimizer"
    return {"enabled": True, "roleArn": role, MEMBERS[kind]: {"icebergConfiguration": settings}}


def test_compaction_runs_as_its_optimizer_says(tmp_path):
    with Server(tmp_path, "--automatic-maintenance", "true") as server:
        glue, catalog = server.client("glue"), server.glue_catalog()
        server.client("s3").create_bucket(Bucket="files")
        catalog.create_namespace("shop", {"location": "s3://files"})
        table = catalog.create_table("shop.t", IDS)
        where = {"CatalogId": ACCOUNT, "DatabaseName": "shop", "TableName": "t", "Type": "compaction"}

        def compacted():
            run = glue.get_table_optimizer(**where)["TableOptimizer"].get("lastRun")
            return run and [run["compactionMetrics"]["IcebergMetrics"]["NumberOfFilesCompacted"]]

        for row in range(3):
            append_ids(table, row)
        glue.create_table_optimizer(**where, TableOptimizerConfiguration=enabled("compaction", minInputFiles=4))
        assert eventually(compacted) == [0]
        glue.update_table_optimizer(**where, TableOptimizerConfiguration=enabled("compaction", minInputFiles=3))
        eventually(lambda: len(list(table.refresh().scan().plan_files())) == 1)
        assert scan_ids(table) == [0, 1, 2]

        def history():
            pages = glue.get_paginator("list_table_optimizer_runs").paginate(**where, PaginationConfig={"PageSize": 1})
            return [run["compactionMetrics"]["IcebergMetrics"] for page in pages for run in page["TableOptimizerRuns"]]

        eventually(lambda: sum(run["NumberOfFilesCompacted"] for run in history()) == 3)


def test_an_optimizer_is_created_read_and_deleted(glue, catalog, database):
    catalog.create_table(f"{database}.t", IDS)
    where = {"CatalogId": ACCOUNT, "DatabaseName": database, "TableName": "t", "Type": "retention"}
    given = {"TableOptimizerConfiguration": enabled("retention", numberOfSnapshotsToRetain=3)}
    with refused("EntityNotFoundException"):
        glue.update_table_optimizer(**where, **given)
    glue.create_table_optimizer(**where, **given)
    with refused("AlreadyExistsException"):
        glue.create_table_optimizer(**where, **given)
    entries = [{"catalogId": ACCOUNT, "databaseName": database, "tableName": "t", "type": kind} for kind in MEMBERS]
    batch = glue.batch_get_table_optimizer(Entries=entries)
    assert [one["tableOptimizer"]["configuration"] for one in batch["TableOptimizers"]] == list(given.values())
    assert [one["type"] for one in batch["Failures"]] == ["compaction", "orphan_file_deletion"]
    glue.delete_table_optimizer(**where)
    with refused("EntityNotFoundException"):
        glue.get_table_optimizer(**where)


@pytest.mark.parametrize(
    ("kind", "configuration", "words"),
    [
        ("compaction", enabled("compaction", strategy="sort"), "need a sort order"),
        ("compaction", enabled("compaction", minInputFiles=0), "minInputFiles"),
        ("compaction", enabled("retention"), "retentionConfiguration"),
        ("compaction", {"enabled": True, "vpcConfiguration": {"glueConnectionName": "a"}}, "vpcConfiguration"),
        ("compaction", {"enabled": True, "roleArn": "x" * 20}, "roleArn"),
        ("compaction", {}, "enabled"),
        ("retention", enabled("retention", runRateInHours=1), "runRateInHours"),
        ("orphan_file_deletion", enabled("orphan_file_deletion", location="s3://other/x"), "table's own"),
    ],
)
def test_a_setting_is_refused_by_name(glue, catalog, database, kind, configuration, words):
    catalog.create_table(f"{database}.t", IDS)
    with refused("InvalidInputException", words):
        glue.create_table_optimizer(
            CatalogId=ACCOUNT,
            DatabaseName=database,
            TableName="t",
            Type=kind,
            TableOptimizerConfiguration=configuration,
        )


def test_the_commands_of_the_manual(own_server):
    page = (REPOSITORY / "docs/glue.md").read_text()
    for language, code in re.findall(r"```(sh|python)\n(.*?)```", page, re.DOTALL):
        own_server.run("bash" if language == "sh" else sys.executable, "-c", code)
    assert scan_ids(own_server.glue_catalog().load_table("shop.orders")) == [1, 2]
    where = {"CatalogId": ACCOUNT, "DatabaseName": "shop", "TableName": "orders", "Type": "compaction"}
    assert own_server.client("glue").get_table_optimizer(**where)["TableOptimizer"]["configuration"] == {
        "enabled": True
    }
