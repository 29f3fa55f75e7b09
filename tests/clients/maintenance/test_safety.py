"""What the S3 API lets a client do to a table's files, and what frees the disk."""

import pyarrow as pa
import pytest
from pyiceberg.exceptions import CommitFailedException

from support.checks import eventually, refused
from support.edit import edit
from support.rest import Rest, bare_metadata, bucket_and_key, ok, update, upload
from support.s3_objects import Bucket, Upload
from support.server import Server
from support.table_commands import Commands, append_ids, files_added_by, scan_ids

SCHEMA = pa.schema([("id", pa.int64())])
CHANGES = {
    "delete": lambda bucket, key: bucket.delete_object(Key=key),
    "put": lambda bucket, key: bucket.put(key, b"other"),
    "copy": lambda bucket, key: bucket.copy_object(Key=key, CopySource=f"{bucket.name}/stray"),
    "multipart": lambda bucket, key: Upload(bucket, key, b"other").complete(),
}


@pytest.fixture
def firn(server, lake):
    return Commands(server, lake)


@pytest.fixture
def orders(catalog):
    return catalog.create_table("shop.orders", SCHEMA)


def key_of(location):
    return bucket_and_key(location)["Key"]


def bucket_of(s3, table):
    return Bucket(s3, bucket_and_key(table.location())["Bucket"])


def append_file(table, row, **options):
    """Returns the new data file's location."""
    return files_added_by(table, append_ids(table, row, **options))[0]


def expire(table):
    heads = {ref.snapshot_id for ref in table.refs().values()}
    old = [one.snapshot_id for one in table.snapshots() if one.snapshot_id not in heads]
    table.maintenance.expire_snapshots().by_ids(old).commit()


def make_needed_files(firn, lake, bucket, table):
    """Returns the keys of one file of each kind."""
    tagged = append_file(table, 1)
    table.manage_snapshots().create_tag(table.current_snapshot().snapshot_id, "audit").commit()
    table.delete("id = 1")
    expire(table)
    historic = append_file(table, 2)
    table.delete("id = 2")
    live = files_added_by(table, append_ids(table, 3, 4))[0]
    branched = append_file(table, 5, branch="dev")
    edit(firn.server, firn.name("orders"), "delete", "id", 4)
    head = table.refresh().current_snapshot()
    [deletes] = files_added_by(table, head.snapshot_id)
    statistics = {name: f"{table.location()}/metadata/{name}" for name in ["table.stats", "partitions.stats"]}
    about = {"snapshot-id": head.snapshot_id, "file-size-in-bytes": 1}
    puffin = {"file-footer-size-in-bytes": 1, "blob-metadata": [], "statistics-path": statistics["table.stats"]}
    for location in statistics.values():
        bucket.put(key_of(location), b"1")
    ok(
        Rest(firn.server, lake).commit(
            update("set-statistics", statistics=about | puffin),
            update(
                "set-partition-statistics",
                partition_statistics=about | {"statistics-path": statistics["partitions.stats"]},
            ),
        )
    )
    metadata = [table.metadata_location, table.refresh().metadata_location]
    lists = [head.manifest_list, *(manifest.manifest_path for manifest in head.manifests(table.io))]
    return [key_of(one) for one in [tagged, historic, live, branched, deletes, *statistics.values(), *metadata, *lists]]


def test_no_needed_file_can_be_changed_or_deleted(firn, lake, s3, orders):
    warehouse = bucket_of(s3, orders)
    contents = {key: warehouse.read(key) for key in make_needed_files(firn, lake, warehouse, orders)}
    warehouse.put("stray")
    for key in contents:
        for change in CHANGES.values():
            with refused("AccessDenied", "needed by shop.orders"):
                change(warehouse, key)
    reply = warehouse.delete_batch(*contents, "stray")
    assert {entry["Key"]: entry["Code"] for entry in reply["Errors"]} == dict.fromkeys(contents, "AccessDenied")
    assert reply["Deleted"] == [{"Key": "stray"}]
    assert {key: warehouse.read(key) for key in contents} == contents
    assert scan_ids(orders) == [3]


@pytest.mark.parametrize("change", CHANGES)
def test_a_file_is_free_once_its_snapshots_have_expired(firn, s3, orders, change):
    warehouse, key = bucket_of(s3, orders), key_of(append_file(orders, 1))
    warehouse.put("stray", b"other")
    orders.delete("id = 1")
    expire(orders)
    CHANGES[change](warehouse, key)
    assert [warehouse.read(one) for one in warehouse.keys(Prefix=key)] == ([] if change == "delete" else [b"other"])
    firn.check("orders")


@pytest.mark.parametrize("change", CHANGES)
def test_an_ordinary_bucket_guards_nothing(server, s3, bucket, catalog, change):
    files = Bucket(s3, bucket)
    table = catalog.register_table("shop.orders", upload(s3, bare_metadata(f"s3://{bucket}/table")))
    key = key_of(append_file(table, 1))
    files.put("stray", b"other")
    CHANGES[change](files, key)
    if change == "delete":
        assert f"s3://{bucket}/{key}" not in server.stored()
    else:
        assert s3.get_object(Bucket=bucket, Key=key)["Body"].read() == b"other"


def test_a_write_in_flight_outlives_the_shortest_age(firn, server, s3, orders):
    old = append_file(orders, 1)
    orders.delete("id = 1")
    with orders.transaction() as flying:
        flying.append(pa.table({"id": [2]}))
        firn.run("maintain", firn.name("orders"), "--expire-older-than", "0s")
    assert not (bucket_of(s3, orders).folder(server) / key_of(old)).exists()
    assert scan_ids(orders.refresh()) == [2]


def test_a_commit_revives_a_deleted_file_but_not_an_erased_one(firn, s3, catalog):
    orders = catalog.create_table("shop.orders", SCHEMA, properties={"commit.retry.num-retries": "0"})
    file = append_file(orders, 1)

    def add_again(meanwhile):
        [task] = orders.scan().plan_files()
        orders.delete("id = 1")
        expire(orders)
        with orders.transaction() as late:
            with late.update_snapshot().fast_append() as append:
                append.append_data_file(task.file)
            meanwhile()

    add_again(lambda: s3.delete_object(**bucket_and_key(file)))
    assert scan_ids(orders) == [1]
    with pytest.raises(CommitFailedException, match="removed as unreferenced"):
        add_again(lambda: firn.run("maintain", firn.name("orders"), "--expire-older-than", "0s"))
    firn.check("orders")


def test_a_purge_frees_the_disk(firn, server, s3, catalog, orders):
    warehouse = bucket_of(s3, orders)
    append_ids(orders, 1)
    warehouse.put("hidden", b"rows")
    warehouse.delete_object(Key="hidden")
    unfinished = Upload(warehouse, "big", b"rows")
    catalog.purge_table("shop.orders")
    firn.run("maintain", firn.name("orders"), "--purge", "--dry-run")
    assert scan_ids(orders) == [1]
    firn.run("maintain", firn.name("orders"), "--purge")
    assert [path for path in server.data.rglob("*") if warehouse.name in path.name or unfinished.id in path.name] == []
    with refused("NoSuchBucket"):
        warehouse.keys()
    assert "no dropped table" in firn.run("undrop", firn.name("orders"), status=1).stderr


def test_a_deleted_table_is_erased_unasked(tmp_path):
    with Server(tmp_path, "--automatic-maintenance", "true", "--undrop-days", "0") as server:
        catalog = server.catalog(Rest.in_new_bucket(server).arn)
        append_ids(catalog.create_table("shop.orders", SCHEMA), 1)
        assert ".parquet" in str(server.stored())
        catalog.purge_table("shop.orders")
        eventually(
            lambda: (
                not list((server.data / "objects").glob("*--table-s3")) and "--table-s3/" not in str(server.stored())
            )
        )
