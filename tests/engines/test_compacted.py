"""Spark reads compacted tables, and goes on writing to them."""

import uuid

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyiceberg import manifest
from pyiceberg.typedef import Record
from pyiceberg.types import IntegerType, ListType, NestedField, StructType

from support.engines.table import on, on_each
from support.rest import add_snapshot, ok, set_ref


@pytest.fixture(autouse=True)
def equality_ids_are_ints(monkeypatch):
    """PyIceberg would write them as longs, which Java cannot read."""
    ids = NestedField(135, "equality_ids", ListType(136, IntegerType()), required=False)
    fields = [ids if field.field_id == ids.field_id else field for field in manifest.DATA_FILE_TYPE[2].fields]
    monkeypatch.setitem(manifest.DATA_FILE_TYPE, 2, StructType(*fields))


class DeleteManifestWriter(manifest.ManifestWriterV2):
    def content(self):
        return manifest.ManifestContent.DELETES

    @property
    def _meta(self):
        return super()._meta | {"content": "deletes"}


def delete_by_key(table, *ids):
    """Commits equality deletes to an unpartitioned table of version 2, as none of the engines here writes them."""
    loaded = table.server.catalog(table.rest.arn).load_table(str(table))
    head, io = loaded.current_snapshot(), loaded.io
    snapshot_id, sequence = head.snapshot_id // 2, head.sequence_number + 1
    stem = f"{loaded.location()}/data/{uuid.uuid4()}"
    with io.new_output(f"{stem}.parquet").create() as output:
        pq.write_table(pa.table({"id": ids}, loaded.schema().select("id").as_arrow()), output)
    keys = manifest.DataFile.from_args(
        content=manifest.DataFileContent.EQUALITY_DELETES,
        file_path=f"{stem}.parquet",
        file_format=manifest.FileFormat.PARQUET,
        partition=Record(),
        record_count=len(ids),
        file_size_in_bytes=len(io.new_input(f"{stem}.parquet")),
        equality_ids=[1],
    )
    output = io.new_output(f"{stem}-m0.avro")
    with DeleteManifestWriter(loaded.spec(), loaded.schema(), output, snapshot_id, "deflate") as writer:
        writer.add(manifest.ManifestEntry.from_args(status=manifest.ManifestEntryStatus.ADDED, data_file=keys))
    output = io.new_output(f"{stem}-list.avro")
    with manifest.write_manifest_list(2, output, snapshot_id, head.snapshot_id, sequence, "deflate") as listing:
        listing.add_manifests([writer.to_manifest_file(), *head.manifests(io)])
    members = {"parent_snapshot_id": head.snapshot_id, "manifest_list": output.location}
    snapshot = add_snapshot(snapshot_id, sequence, summary={"operation": "delete"}, **members)
    ok(table.rest.commit(snapshot, set_ref(snapshot_id), name=table.name))
    table.engine.sql(f"REFRESH TABLE {table}")


def compact(table):
    table.firn("maintain")
    table.engine.sql(f"REFRESH TABLE {table}")


def kinds_of_file(table):
    return sorted((row["content"], row["file_format"]) for row in table.engine.sql(f"SELECT * FROM {table}.files"))


def lineage(table):
    return table.engine.sql(f"SELECT id, _row_id, _last_updated_sequence_number FROM {table} ORDER BY id")


@on_each("version", spark=[2, 3])
def test_every_kind_of_delete_is_applied_and_lineage_is_kept(engine, table, version):
    engine.create(table, "id int, n int", 2)
    engine.sql(f"INSERT INTO {table} VALUES (1, 0), (2, 0), (3, 0)")
    engine.sql(f"INSERT INTO {table} VALUES (4, 0), (5, 0), (6, 0)")
    engine.sql(f"DELETE FROM {table} WHERE id = 1")
    delete_by_key(table, 2, 4)
    engine.sql(f"ALTER TABLE {table} SET TBLPROPERTIES ('format-version' = '{version}')")
    engine.sql(f"INSERT INTO {table} VALUES (4, 4)")
    engine.sql(f"UPDATE {table} SET n = 5 WHERE id = 5")
    assert {(1, "PARQUET"), (2, "PARQUET"), (1, "PUFFIN" if version == 3 else "PARQUET")} <= set(kinds_of_file(table))
    before = lineage(table) if version == 3 else None

    compact(table)
    assert kinds_of_file(table) == [(0, "PARQUET")]
    assert [(row["id"], row["n"]) for row in table.agreed_rows()] == [(3, 0), (4, 4), (5, 5), (6, 0)]
    assert before is None or lineage(table) == before
    engine.sql(f"DELETE FROM {table} WHERE id = 3")
    assert table.agreed() == [4, 5, 6]


@on("spark")
def test_spark_reads_and_appends_after_compaction_of_a_sorted_partitioned_table(engine, table):
    engine.create(table, "id int, city string", 3, ["city"])
    engine.sql(f"ALTER TABLE {table} WRITE LOCALLY ORDERED BY id DESC")
    for first in (1, 3):
        engine.sql(f"INSERT INTO {table} VALUES ({first}, 'a/b'), ({first + 1}, NULL)")
    before = lineage(table)
    compact(table)
    assert len(kinds_of_file(table)) == 2
    engine.sql(f"INSERT INTO {table} VALUES (5, NULL)")
    assert table.ids_where("city IS NULL") == [2, 4, 5]
    after = lineage(table)
    assert after[:4] == before
    assert len({row["_row_id"] for row in after}) == 5
