"""Naming another table's files gives no access to them, and does not get them deleted."""

import uuid

import pyarrow as pa
import pytest
from pyiceberg.manifest import DataFile

from support.access import allow, deny, make_account, make_user, policy, set_rights
from support.athena import Athena
from support.checks import refused
from support.credentials import rest_as, variables_of
from support.rest import (
    BAD_REQUEST,
    ORDERS,
    SCHEMA,
    TABLES,
    Rest,
    add_snapshot,
    bare_metadata,
    bucket_and_key,
    change,
    download,
    error_of,
    identifier,
    ok,
    set_properties,
    set_ref,
    update,
    upload,
)
from support.server import ACCOUNT, BINARY, REGION
from support.table_commands import Commands, append_ids, files_added_by, scan_ids
from support.wire import Request

FORBIDDEN = (403, "ForbiddenException")
IDS = pa.schema([("id", pa.int64())])
SECRET_ID = 7654321


def contents(s3, location):
    place = bucket_and_key(location)
    listed = s3.list_objects_v2(Bucket=place["Bucket"], Prefix=place["Key"])["Contents"]
    return {item["Key"]: item["ETag"] for item in listed}


@pytest.fixture
def private(s3, catalog):
    """A table that must come out of the test as it went in."""
    table = catalog.create_table("shop.private", IDS)
    append_ids(table, SECRET_ID)
    before = contents(s3, table.location())
    yield table
    assert contents(s3, table.location()) == before
    assert scan_ids(table) == [SECRET_ID]


@pytest.fixture
def user(server):
    """May do anything to any table, but to `private`."""
    return make_user(
        server, allow("*"), deny("s3tables:*", Condition={"StringEquals": {"s3tables:tableName": "private"}})
    )


@pytest.fixture
def rest(server, lake, user):
    return rest_as(server, lake, user.keys)


def data_file_of(table):
    return files_added_by(table, table.current_snapshot().snapshot_id)[0]


def name_data_file(table, other, path=None):
    """Commits a manifest of the table's own that lists the other's data file."""
    [task] = other.scan().plan_files()
    members = ("content", "file_format", "partition", "record_count", "file_size_in_bytes")
    file = DataFile.from_args(
        file_path=path or task.file.file_path, **{name: getattr(task.file, name) for name in members}
    )
    with table.transaction() as transaction, transaction.update_snapshot().fast_append() as append:
        append.append_data_file(file)


def name_by_dots(table, other):
    name_data_file(table, other, f"{table.location()}/../{data_file_of(other).removeprefix('s3://')}")


def name_manifest(table, other):
    """Commits a copy of the other's manifest list."""
    copy = f"{table.location()}/metadata/{uuid.uuid4()}.avro"
    with other.io.new_input(other.current_snapshot().manifest_list).open() as source:
        content = source.read()
    with table.io.new_output(copy).create() as output:
        output.write(content)
    return snapshot_of(copy)


def snapshot_of(manifest_list):
    return [add_snapshot(99, manifest_list=manifest_list), set_ref(99)]


NAMINGS = {
    "data file": name_data_file,
    "dots": name_by_dots,
    "manifest": name_manifest,
    "manifest list": lambda _, other: snapshot_of(other.current_snapshot().manifest_list),
}


def statistics_in(table, path):
    snapshot_id = table.current_snapshot().snapshot_id
    file = {"snapshot-id": snapshot_id, "statistics-path": path, "file-size-in-bytes": 1}
    return [
        update("set-statistics", statistics=file | {"file-footer-size-in-bytes": 1, "blob-metadata": []}),
        update("set-partition-statistics", partition_statistics=file),
    ]


@pytest.mark.parametrize("naming", NAMINGS)
def test_a_snapshot_reaches_no_other_tables_files(server, lake, catalog, athena, private, user, rest, naming):
    assert athena.rows("SELECT id FROM private") == [(SECRET_ID,)]  # So its footer is cached.
    orders = catalog.create_table("shop.orders", IDS)
    for number in range(5):
        append_ids(orders, number)
    ok(rest.commit(*statistics_in(orders, data_file_of(private))))
    if updates := NAMINGS[naming](orders.refresh(), private):
        ok(rest.commit(*updates))

    athena.client = server.client("athena", keys=user.keys)
    for sql in ("SELECT id FROM orders", "CREATE TABLE copy AS SELECT id FROM orders", "UPDATE orders SET id = -id"):
        assert "outside the warehouse" in athena.error(sql)
    assert "outside the warehouse" in athena.error("OPTIMIZE orders REWRITE DATA USING BIN_PACK")
    if updates:
        assert "outside the warehouse" in athena.error('SELECT * FROM "orders$files"')
    firn, as_user = Commands(server, lake), variables_of(user.keys)
    assert str(SECRET_ID) not in firn.run("cat", firn.name("orders"), status=1, variables=as_user).stdout
    firn.run("check", firn.name("orders"), status=1, variables=as_user)

    # Once no snapshot names the files, they look like the table's garbage.
    ok(rest.commit(set_ref(orders.snapshots()[1].snapshot_id)))
    for _ in range(2):
        server.run(BINARY, "maintain", firn.name("orders"), "--expire-older-than", "0s", check=False)
    athena.run("DROP TABLE orders")
    firn.run("maintain", firn.name("orders"), "--purge", variables=as_user)


def test_the_same_holds_beside_a_table_in_an_ordinary_bucket(server, s3, bucket):
    database = f"db_{uuid.uuid4().hex}"
    catalog, athena = server.glue_catalog(), Athena(server, database=database)
    catalog.create_namespace(database, {"location": f"s3://{bucket}"})
    orders, other = (catalog.create_table(f"{database}.{name}", IDS, f"s3://{bucket}/{name}") for name in ("t", "t2"))
    append_ids(other, SECRET_ID)
    before = contents(s3, other.location())
    first = append_ids(orders, 1)
    name_data_file(orders, other)
    name_data_file(orders, other, data_file_of(other).replace("/t2/", "/t/../t2/"))
    assert "outside the warehouse" in athena.error("SELECT id FROM t")

    name = f"AwsDataCatalog.{database}.t"
    server.run(BINARY, "rollback", name, "--to", first)
    server.run(BINARY, "maintain", name, "--expire-older-than", "0s")
    name_data_file(orders.refresh(), other)
    athena.run("DROP TABLE t")
    server.run(BINARY, "maintain", name, "--purge")
    assert "Contents" not in s3.list_objects_v2(Bucket=bucket, Prefix="t/data")
    assert contents(s3, other.location()) == before


@pytest.mark.parametrize("path", ["write.data.path", "write.metadata.path", "write.object-storage.path", "location"])
def test_a_table_cannot_be_pointed_at_another(server, s3, lake, private, user, rest, path):
    created = rest.create()
    metadata, there = created["metadata"], private.location()
    for place in (there, f"{metadata['location']}/../{there.removeprefix('s3://')}"):
        moved = update("set-location", location=place) if path == "location" else set_properties(**{path: place})
        assert error_of(rest.commit(moved)) == BAD_REQUEST
    if path != "location":
        assert (
            error_of(rest.post(TABLES, {"name": "new", "schema": SCHEMA, "properties": {path: there}})) == BAD_REQUEST
        )

    edited = metadata | ({"location": there} if path == "location" else {"properties": {path: there}})
    s3tables, glue = (server.client(service, keys=user.keys) for service in ("s3tables", "glue"))
    name = {"tableBucketARN": lake, "namespace": "shop", "name": "orders"}
    token = s3tables.get_table(**name)["versionToken"]
    for file in (upload(s3, edited, folder=metadata["location"]), private.metadata_location):
        with refused("BadRequestException", "outside the"):
            s3tables.update_table_metadata_location(**name, versionToken=token, metadataLocation=file)
        parameters = {"metadata_location": file, "previous_metadata_location": created["metadata-location"]}
        with refused("InvalidInputException", "outside the"):
            glue.update_table(
                CatalogId=f"{ACCOUNT}:s3tablescatalog/{lake.split('/')[1]}",
                DatabaseName="shop",
                TableInput={"Name": "orders", "Parameters": parameters},
            )


def test_a_creating_commit_cannot_take_a_warehouse(private, rest):
    creation = change(update("set-location", location=private.location()), requires=[{"type": "assert-create"}])
    assert error_of(rest.post(ORDERS, creation)) == BAD_REQUEST


def test_a_live_table_cannot_be_registered_again(server, s3, lake, bucket, private, user, rest):
    assert error_of(rest.register(private.metadata_location)) == FORBIDDEN
    rest.create()
    assert error_of(rest.register(private.metadata_location, overwrite=True)) == FORBIDDEN
    copy = upload(s3, download(s3, private.metadata_location), folder=f"s3://{bucket}")
    assert error_of(rest.register(copy, "copy")) == BAD_REQUEST
    parameters = {"table_type": "ICEBERG", "metadata_location": private.metadata_location}
    with refused("AccessDeniedException"):
        server.client("glue", keys=user.keys).create_table(
            CatalogId=f"{ACCOUNT}:s3tablescatalog/{lake.split('/')[1]}",
            DatabaseName="shop",
            TableInput={"Name": "alias", "Parameters": parameters},
        )
    assert rest.table_names() == ["orders", "private"]


@pytest.mark.parametrize("withheld", ["GetTableData", "PutTableData", "DeleteTable"])
def test_a_dropped_tables_policy_still_guards_its_files(server, s3tables, lake, catalog, withheld):
    table, user = catalog.create_table("shop.private", IDS), make_user(server, allow("*"))
    name = {"tableBucketARN": lake, "namespace": "shop", "name": "private"}
    statement = deny(f"s3tables:{withheld}", s3tables.get_table(**name)["tableARN"], Principal={"AWS": user.arn})
    s3tables.put_table_policy(**name, resourcePolicy=policy(statement))
    s3tables.delete_table(**name)

    reply = rest_as(server, lake, user.keys).register(table.metadata_location)
    assert error_of(reply) == FORBIDDEN
    assert withheld in reply.text
    firn, as_user = Commands(server, lake), variables_of(user.keys)
    command = (
        ["maintain", firn.name("private"), "--purge"] if withheld == "DeleteTable" else ["undrop", firn.name("private")]
    )
    assert withheld in firn.run(*command, status=1, variables=as_user).stderr
    firn.run("undrop", firn.name("private"))


def register_in_lake(server, lake, user, location):
    return rest_as(server, lake, user.keys).register(location, f"t{uuid.uuid4().hex}").status_code == 200


def register_in_glue(server, _, user, location):
    catalog, name = f"arn:aws:s3tables:{REGION}:{ACCOUNT}:bucket/AwsDataCatalog", f"db_{uuid.uuid4().hex}"
    server.client("glue").create_database(DatabaseInput={"Name": name})
    body = {"name": "orders", "metadata-location": location}
    return rest_as(server, catalog, user.keys).post(f"namespaces/{name}/register", body).status_code == 200


@pytest.mark.parametrize("register", [register_in_lake, register_in_glue])
def test_a_table_in_an_ordinary_bucket_needs_all_of_its_folder(server, s3, lake, bucket, register):
    user, folder = make_user(server), f"arn:aws:s3:::{bucket}/team"
    file = upload(s3, bare_metadata(f"s3://{bucket}/team"), folder=f"s3://{bucket}/team/mine")
    catalogs = allow(["s3tables:*", "glue:*"])
    for files in (
        [allow("s3:*", f"{folder}/mine/*")],
        [allow("s3:*", [f"{folder}/mine/*", f"{folder}/?"])],
        [allow("s3:*", f"{folder}/*"), deny("s3:GetObject", f"{folder}/payroll/*")],
        [allow("s3:*", f"{folder}/*"), deny("s3:PutObject", "arn:aws:s3:::*/payroll.parquet")],
        [{"Effect": "Allow", "Action": "s3:*", "NotResource": f"{folder}/payroll/*"}],
    ):
        set_rights(server, user, catalogs, *files)
        assert not register(server, lake, user, file), files
    set_rights(server, user, catalogs, allow("s3:*", f"{folder}/*"), deny("s3:*", f"{folder}s/*"))
    assert register(server, lake, user, file)


def test_sql_in_the_default_catalog_minds_a_denial_within_the_folder(server, bucket):
    athena = Athena(server, database=f"db_{uuid.uuid4().hex}")
    athena.run(f"CREATE DATABASE {athena.database} LOCATION 's3://{bucket}/db'")
    athena.run("CREATE TABLE orders AS SELECT 1 AS id")
    user = make_user(server, allow("*"), deny("s3:GetObject", f"arn:aws:s3:::{bucket}/db/orders/data/*"))
    athena.client = server.client("athena", keys=user.keys)
    assert "s3:GetObject" in athena.error("SELECT id FROM orders")


def test_no_table_reaches_into_another_account(server, s3, s3tables, lake, catalog, bucket):
    other = make_account(server)
    their_tables, their_s3 = (server.client(service, keys=other.keys) for service in ("s3tables", "s3"))
    their_lake = their_tables.create_table_bucket(name="lake")["arn"]
    their_tables.create_namespace(tableBucketARN=their_lake, namespace=["shop"])
    theirs, them = rest_as(server, their_lake, other.keys), {"AWS": other.arn}

    s3.put_bucket_policy(Bucket=bucket, Policy=policy(allow("s3:*", f"arn:aws:s3:::{bucket}/*", Principal=them)))
    shared = policy(allow("s3tables:*", f"{lake}/table/*", Principal=them))
    s3tables.put_table_bucket_policy(tableBucketARN=lake, resourcePolicy=shared)
    dropped = catalog.create_table("shop.dropped", IDS).metadata_location
    catalog.drop_table("shop.dropped")
    loose = upload(s3, bare_metadata(f"s3://{bucket}/table"))
    for file in (dropped, loose):
        reply = theirs.register(file)
        assert error_of(reply) == BAD_REQUEST
        assert "another account's" in reply.text

    # Nor by outliving its bucket.
    ok(Rest(server, lake).register(loose))
    for key in contents(s3, f"s3://{bucket}"):
        s3.delete_object(Bucket=bucket, Key=key)
    s3.delete_bucket(Bucket=bucket)
    with refused("BucketAlreadyExists"):
        their_s3.create_bucket(Bucket=bucket)
    s3.create_bucket(Bucket=bucket)


def test_a_copy_needs_the_right_to_its_source(server, private, user, rest):
    s3, source = server.client("s3", keys=user.keys), bucket_and_key(data_file_of(private))
    target = bucket_and_key(rest.create()["metadata"]["location"] + "/copy")
    with refused("AccessDenied", "s3tables:GetTableData"):
        s3.copy_object(**target, CopySource=source)
    upload_id = s3.create_multipart_upload(**target)["UploadId"]
    with refused("AccessDenied", "s3tables:GetTableData"):
        s3.upload_part_copy(**target, UploadId=upload_id, PartNumber=1, CopySource=source)
    with refused("NoSuchKey"):
        s3.copy_object(**target, CopySource=f"{target['Bucket']}/../{source['Bucket']}/{source['Key']}")


def test_an_upload_belongs_to_its_key(server, s3, private, user, bucket):
    upload_id = s3.create_multipart_upload(**bucket_and_key(private.location() + "/key"))["UploadId"]
    with refused("NoSuchUpload"):
        server.client("s3", keys=user.keys).list_parts(Bucket=bucket, Key="key", UploadId=upload_id)


def test_results_cannot_be_put_in_a_warehouse(server, athena, private, user):
    output = {"ResultConfiguration": {"OutputLocation": private.location() + "/data/"}}
    assert "is a table's warehouse" in athena.error("SELECT 1", **output)
    athena.client = server.client("athena", keys=user.keys)
    with refused("AccessDeniedException"):
        athena.start("SELECT 1", **output)


def test_a_table_stays_in_its_bucket(server, s3tables, lake, catalog, athena):
    other = s3tables.create_table_bucket(name=f"lake-{uuid.uuid4().hex}")["arn"]
    s3tables.create_namespace(tableBucketARN=other, namespace=["shop"])
    catalog.create_table("shop.orders", IDS)
    there = f'"s3tablescatalog/{other.split("/")[1]}".shop.orders'
    assert athena.error(f"ALTER TABLE orders RENAME TO {there}").startswith("NOT_SUPPORTED")
    table_id = s3tables.get_table(tableBucketARN=lake, namespace="shop", name="orders")["tableARN"].split("/")[-1]
    with refused("NotFoundException"):
        s3tables.get_table(tableArn=f"{other}/table/{table_id}")
    catalog.drop_table("shop.orders")
    undrop = f"/firn/tables/{other.split('/')[1]}/shop/orders/undrop"
    body = f'{{"id": "{table_id}"}}'.encode()
    assert Request(server, "POST", undrop, body, service="s3tables").send().status == 404


def test_a_commit_to_several_tables_needs_them_all(private, rest):
    rest.create()
    changes = [change(set_properties(a="b")) | {"identifier": identifier(name)} for name in ("orders", "private")]
    assert error_of(rest.post("transactions/commit", {"table-changes": changes})) == FORBIDDEN
    assert "a" not in rest.load()["metadata"].get("properties", {})


def test_a_receipt_shows_a_table_only_to_who_may_see_it(server, lake, user, rest):
    root, once = Rest(server, lake), {"headers": {"Idempotency-Key": str(uuid.uuid4())}}
    root.create("private")
    ok(root.commit(set_properties(a="b"), name="private", **once))
    assert error_of(rest.commit(set_properties(a="b"), name="private", **once)) == FORBIDDEN

    rest.create()
    ok(rest.commit(set_properties(a="b"), **once))
    set_rights(server, user, deny("*"))
    assert error_of(rest.commit(set_properties(a="b"), **once)) == FORBIDDEN
