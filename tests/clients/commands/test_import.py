import json
import random
import shutil
import struct

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyiceberg.avro.file import AvroFile
from pyiceberg.manifest import DataFileContent

from support.proxy import Proxy
from support.rest import bucket_and_key, download
from support.server import Server
from support.table_commands import (
    Commands,
    append_ids,
    edit_metadata,
    files_added_by,
    public_table,
    save_table,
    saved_path,
    scan_ids,
)

WITH_EQUALITY_DELETES = ["equality-null-keys", "flink-upserts"]  # Which PyIceberg does not read.
PUBLIC = [
    *WITH_EQUALITY_DELETES,
    "bigquery",
    "spark-null-partition",
    "spark-position-deletes",
    "v1-gzip-empty",
    "v1-inline-manifests",
    "v1-name-mapping",
    "v3-defaults",
    "v3-deletion-vectors",
    "v3-nested-evolution",
    "v3-partition-evolution",
]


def import_public(firn, name):
    entry, folder = public_table(name)
    mapping = f"{entry['location_prefix']}={folder}"
    return entry, firn.import_table(folder / entry["current_metadata"], "copy", "--map", mapping)


def entries_of(table):
    manifests = {one.manifest_path: one for snapshot in table.snapshots() for one in snapshot.manifests(table.io)}
    return [entry for one in manifests.values() for entry in one.fetch_manifest_entry(table.io, discard_deleted=False)]


def row_ids_and_sequences(io, metadata, locate=lambda path: path):
    """Of each snapshot's live data files, with what they inherit worked out here: PyIceberg skips row ids."""

    def records(path):
        with AvroFile(io.new_input(locate(path))) as file:
            return [named(record, file.schema.as_struct()) for record in file]

    def named(record, kind):
        if not kind.is_struct:
            return record
        return {field.name: named(record[index], field.field_type) for index, field in enumerate(kind.fields)}

    found = {}
    for snapshot in metadata["snapshots"]:
        for manifest in records(snapshot["manifest-list"]):
            next_id = manifest["first_row_id"]
            for entry in records(manifest["manifest_path"]) if manifest["content"] == 0 else []:
                file, first = entry["data_file"], entry["data_file"]["first_row_id"]
                if first is None and entry["status"] != 2:
                    first, next_id = next_id, next_id + file["record_count"]
                sequence = entry["sequence_number"] or manifest["sequence_number"]
                found[snapshot["snapshot-id"], file["file_path"].split("/")[-1]] = first, sequence
    return found


@pytest.mark.parametrize("name", PUBLIC)
def test_public_tables_arrive_whole_and_sound(firn, catalog, name):
    entry, result = import_public(firn, name)
    assert len(firn.rows("copy")) == entry["expected_live_rows"]
    assert firn.check("copy")["problems"] == []
    assert (result["corrected_sizes"] == 0) == entry["recorded_sizes_match"]
    if name not in WITH_EQUALITY_DELETES:
        copy = catalog.load_table("shop.copy")
        assert copy.scan().to_arrow().num_rows == entry["expected_live_rows"]
        assert all(one.data_file.file_path.startswith(copy.location() + "/") for one in entries_of(copy))


def test_position_deletes_name_the_copies_in_rows_and_bounds(firn, catalog):
    import_public(firn, "spark-position-deletes")
    copy = catalog.load_table("shop.copy")
    files = [entry.data_file for entry in entries_of(copy)]
    deletes = [file for file in files if file.content == DataFileContent.POSITION_DELETES]
    assert deletes
    for file in deletes:
        with copy.io.new_input(file.file_path).open() as stream:
            paths = pq.read_table(stream)["file_path"].to_pylist()
        assert set(paths) <= {data.file_path for data in files}
        bounds = file.lower_bounds[2147483546].decode(), file.upper_bounds[2147483546].decode()
        assert (paths[0], paths[-1], len(paths)) == (*bounds, file.record_count)


def test_vectors_name_the_copies(firn, catalog, s3):
    import_public(firn, "v3-deletion-vectors")
    files = {one.data_file.file_path for one in entries_of(catalog.load_table("shop.copy"))}
    (puffin,) = (path for path in files if path.endswith(".puffin"))
    content = s3.get_object(**bucket_and_key(puffin))["Body"].read()
    footer = json.loads(content[-12 - struct.unpack("<i", content[-12:-8])[0] : -12])
    assert [blob["properties"]["referenced-data-file"] in files for blob in footer["blobs"]] == [True, True]


@pytest.mark.parametrize("name", ["v3-defaults", "v3-deletion-vectors"])
def test_row_ids_and_sequence_numbers_stay(firn, catalog, s3, name):
    entry, result = import_public(firn, name)
    folder, io = public_table(name)[1], catalog.load_table("shop.copy").io
    source, copy = (
        json.loads((folder / entry["current_metadata"]).read_text()),
        download(s3, result["metadata_location"]),
    )
    before = row_ids_and_sequences(io, source, lambda path: path.replace(entry["location_prefix"], str(folder)))
    assert len(set(before.values())) >= 5
    assert row_ids_and_sequences(io, copy) == before
    for snapshot in source["snapshots"] + copy["snapshots"]:
        del snapshot["manifest-list"]
    for member in ("snapshots", "next-row-id", "last-sequence-number", "schemas", "partition-specs"):
        assert copy[member] == source[member]


def test_a_moved_table_keeps_its_history_and_needs_no_source(firn, catalog, s3, orders, tmp_path):
    orders.transaction().set_properties({"write.data.path": f"{orders.location()}/my rows/a=%20+"}).commit_transaction()
    first, second = append_ids(orders, 1, 2), append_ids(orders, 3)
    orders.delete("id = 1")
    orders.manage_snapshots().create_tag(first, "first").create_branch(second, "side").commit()
    metadata_file = save_table(s3, orders, tmp_path / "moved")
    printed = firn.run("import", metadata_file.name, firn.name("copy"), cwd=metadata_file.parent).stdout
    assert printed.startswith(f"Imported {firn.name('copy')}: 3 snapshots")
    shutil.rmtree(tmp_path / "moved")
    catalog.purge_table("shop.orders")

    copy = catalog.load_table("shop.copy")
    assert [scan_ids(copy, snapshot_id=one.snapshot_id) for one in copy.snapshots()] == [[1, 2], [1, 2, 3], [2, 3]]
    assert (copy.refs(), copy.history()) == (orders.refs(), orders.history())
    assert copy.metadata.table_uuid != orders.metadata.table_uuid
    assert orders.location() not in copy.metadata.model_dump_json()
    assert copy.properties["write.data.path"] == f"{copy.location()}/my rows/a=%20+"
    append_ids(copy, 4)
    assert firn.ids("copy") == [2, 3, 4]


def test_old_snapshots_whose_files_are_gone_are_left_out(firn, catalog, s3, orders, tmp_path):
    first = append_ids(orders, 1)
    second = append_ids(orders, 2)
    orders.manage_snapshots().create_tag(first, "first").commit()
    orders.delete("id = 1")
    metadata_file = save_table(s3, orders, tmp_path)
    saved_path(tmp_path, files_added_by(orders, first)[0]).unlink()

    done = firn.run("import", metadata_file, firn.name("copy"), "--json")
    assert set(json.loads(done.stdout)["snapshots_left_out"]) == {first, second}
    assert f"warning: snapshot {first} is left out" in done.stderr
    assert "the tag first is left out" in done.stderr
    copy = catalog.load_table("shop.copy")
    assert (scan_ids(copy), list(copy.refs()), len(copy.history())) == ([2], ["main"], 1)
    assert firn.check("copy")["problems"] == []


def test_files_of_expired_snapshots_are_copied_while_they_are_live(firn, s3, orders, tmp_path):
    first, _ = append_ids(orders, 1), append_ids(orders, 2)
    orders.maintenance.expire_snapshots().by_id(first).commit()
    assert firn.import_table(save_table(s3, orders.refresh(), tmp_path), "copy")["snapshots"] == 1
    assert firn.ids("copy") == [1, 2]


@pytest.mark.parametrize("damage", [lambda file: file.unlink(), lambda file: file.write_bytes(file.read_bytes()[:-9])])
def test_a_broken_current_snapshot_creates_nothing(firn, server, s3, orders, tmp_path, damage):
    broken = saved_path(tmp_path, files_added_by(orders, append_ids(orders, 1))[0])
    metadata_file = save_table(s3, orders, tmp_path)
    damage(broken)
    with Proxy(server) as proxy:
        done = firn.run("import", metadata_file, firn.name("copy"), status=1, variables=proxy.variables)
    assert "the current snapshot" in done.stderr
    assert broken.name in done.stderr
    assert {method for method, _ in proxy.requests} == {"GET"}


def test_statistics_are_copied_with_their_real_size(firn, catalog, s3, orders, tmp_path):
    first, second = append_ids(orders, 1), append_ids(orders, 2)
    metadata_file = save_table(s3, orders, tmp_path)
    footer = b'{"blobs":[]}'
    puffin = b"PFA1PFA1" + footer + struct.pack("<ii", len(footer), 0) + b"PFA1"
    (tmp_path / "there.stats").write_bytes(puffin)
    pq.write_table(pa.table({"spec_id": [0]}), tmp_path / "partitions.parquet")

    def described(snapshot, name, **more):
        path = f"{orders.location()}/{name}"
        return {"snapshot-id": snapshot, "statistics-path": path, "file-size-in-bytes": 1, **more}

    blobs = {"file-footer-size-in-bytes": len(puffin) - 4, "blob-metadata": []}
    edit_metadata(
        metadata_file,
        statistics=[described(first, "gone.stats", **blobs), described(second, "there.stats", **blobs)],
        partition_statistics=[described(second, "partitions.parquet")],
        properties={"write.metadata.path": "hdfs://elsewhere/metadata"},
    )
    gone, elsewhere = firn.import_table(metadata_file, "copy")["warnings"]
    assert ("gone.stats" in gone, "write.metadata.path is left out" in elsewhere) == (True, True)
    copy = catalog.load_table("shop.copy")
    assert [(one.statistics_path, one.file_size_in_bytes) for one in copy.metadata.statistics] == [
        (f"{copy.location()}/there.stats", len(puffin))
    ]
    assert len(copy.metadata.partition_statistics) == 1
    assert firn.check("copy")["problems"] == []


def test_a_prefix_is_literal_and_ends_at_a_slash(firn, s3, orders, tmp_path):
    append_ids(orders, 1)
    metadata_file = save_table(s3, orders, tmp_path)
    location = orders.location()
    edit_metadata(metadata_file, location=location[:-1])
    for flags in ([], ["--map", f"{location[:-1]}.={tmp_path}"]):
        assert "--map OLD=NEW" in firn.run("import", metadata_file, firn.name("copy"), *flags, status=1).stderr
    firn.import_table(metadata_file, "copy", "--map", f"{location.replace('s3:', 's3a:')}/=file://{tmp_path}/")
    assert firn.ids("copy") == [1]


def test_a_path_cannot_lead_out_of_the_table(firn, s3, orders, tmp_path):
    append_ids(orders, 1)
    metadata_file = save_table(s3, orders, tmp_path / "table")
    (snapshot,) = json.loads(metadata_file.read_text())["snapshots"]
    shutil.copy(saved_path(tmp_path / "table", snapshot["manifest-list"]), tmp_path / "private")
    for path in (f"{orders.location()}/../private", str(tmp_path / "private")):
        edit_metadata(metadata_file, snapshots=[snapshot | {"manifest-list": path}])
        assert path in firn.run("import", metadata_file, firn.name("copy"), status=1).stderr


def test_a_taken_name_or_a_wrong_file_is_refused(firn, orders, tmp_path):
    (tmp_path / "rows.csv").write_text("id\n1\n")
    for source, table, complaint in [
        (orders.metadata_location, "orders", "exists already"),
        (tmp_path / "rows.csv", "copy", "is not an Iceberg table's metadata file"),
        (tmp_path / "none.json", "copy", "does not exist"),
        (tmp_path, "copy", "is not a file"),
    ]:
        assert complaint in firn.run("import", source, firn.name(table), status=1).stderr


def test_a_large_file_goes_by_ranges_and_parts(firn, server, catalog):
    blobs = [random.Random(seed).randbytes(1 << 20) for seed in range(18)]
    rows = pa.table({"id": range(len(blobs)), "blob": blobs})
    source = catalog.create_table("shop.large", rows.schema)
    source.append(rows)
    with Proxy(server) as proxy:
        firn.import_table(source.metadata_location, "copy", variables=proxy.variables)
    assert sum("partNumber" in path for _, path in proxy.requests) == 3
    assert catalog.load_table("shop.copy").scan().to_arrow()["blob"].to_pylist() == blobs
    assert [bytes.fromhex(row["blob"]) for row in firn.rows("copy")] == blobs


def test_another_server_is_read_with_its_own_key(server, orders, tmp_path):
    append_ids(orders, 1, 2)
    own_key = {"FIRN_ROOT_ACCESS_KEY_ID": "AKIAFIRNTARGET000000", "FIRN_ROOT_SECRET_ACCESS_KEY": "t" * 40}
    with Server(tmp_path, variables=own_key) as target:
        s3tables = target.client("s3tables", keys=tuple(own_key.values()))
        arn = s3tables.create_table_bucket(name="lake")["arn"]
        s3tables.create_namespace(tableBucketARN=arn, namespace=["shop"])
        firn = Commands(target, arn)
        keys = {name.replace("FIRN_ROOT", "AWS"): value for name, value in own_key.items()}
        command = ("import", orders.metadata_location, "lake.shop.copy", "--source-endpoint", server.url)
        assert "FIRN_SOURCE_ACCESS_KEY_ID" in firn.run(*command, status=1, variables=keys).stderr
        source_keys = {name.replace("AWS", "FIRN_SOURCE"): one for name, one in server.client_variables().items()}
        firn.run(*command, variables=keys | source_keys)
        assert firn.ids("copy", variables=keys) == [1, 2]
