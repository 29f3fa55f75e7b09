"""Spark reads replicas that have each kind of delete, with their source erased, and writes to them once promoted."""

import pytest

from support.engines.table import on_each
from support.equality_deletes import delete_ids
from support.replication import Site


@on_each("kind", spark=["position", "vector", "equality"])
@pytest.mark.parametrize("sync", ["each commit", "at the end"])
def test_spark_reads_a_replica_and_goes_on_after_promotion(server, rest, engine, table, kind, sync):
    source, name = Site(server), table.name
    source.create(name, version=3 if kind == "vector" else 2)
    if sync == "each commit":
        source.replicate(rest)
    source.insert(*range(1, 7), name=name)
    for doomed in (2, 5):
        if sync == "each commit":
            source.replicated(name)
        if kind == "equality":
            delete_ids(source.rest, source.load(name), doomed)
        else:
            source.sql.run(f"DELETE FROM {name} WHERE id = {doomed}")
    if sync == "at the end":
        source.replicate(rest)
    source.replicated(name)
    between = source.snapshots(name)[1]
    source.s3tables.delete_table(**source.table(name))
    source.firn("maintain", name, "--purge")

    assert table.agreed() == [1, 3, 4, 6]
    assert [row["id"] for row in engine.sql(f"SELECT id FROM {table} VERSION AS OF {between} ORDER BY id")] == [
        1,
        3,
        4,
        5,
        6,
    ]
    table.firn("promote")
    engine.sql(f"DELETE FROM {table} WHERE id = 3")
    assert table.agreed() == [1, 4, 6]
