"""What a grant opens on each protocol, and what it leaves shut."""

import re

import pyarrow as pa
import pytest
from pyiceberg.exceptions import ForbiddenError, NoSuchTableError

from support.access import ROOT, allow, assume, catalog_as, deny, make_role, make_user, policy, set_rights, unique
from support.analysts import SQL_ONLY, acting_as
from support.athena import Athena
from support.checks import refused
from support.grants import Steward
from support.rest import bucket_and_key
from support.server import ACCOUNT, REGION, REPOSITORY
from support.table_commands import append_ids, scan_ids

IDS = pa.schema([("id", pa.int64())])


class Scene:
    """The table `t`, and a user who has no right to any file."""

    def __init__(self, server, athena, arn):
        athena.run("CREATE TABLE t (id bigint, note string, secret string)")
        athena.run("INSERT INTO t VALUES (1, 'a', 'x'), (2, 'b', 'y')")
        self.server, self.root, self.arn = server, athena, arn
        self.steward, self.user = Steward(server, athena), make_user(server, SQL_ONLY)
        self.sql = acting_as(server, athena, self.user.keys)
        self.name = f"{athena.database}.t"
        self.file = bucket_and_key(athena.value('SELECT file_path FROM "t$files"'))

    def grant(self, resource, *permissions):
        self.steward.grant(self.user, resource, *permissions or ["SELECT"])

    def client(self, service):
        return self.server.client(service, keys=self.user.keys)

    def catalog(self):
        return catalog_as(self.server, self.arn, self.user.keys)

    def described(self):
        return self.client("glue").get_table(**self.steward.where, Name="t")["Table"]

    def columns(self):
        return [column["Name"] for column in self.described()["StorageDescriptor"]["Columns"]]

    def is_shut(self, table="t"):
        return self.sql.error(f"SELECT * FROM {table}").startswith("PERMISSION_DENIED")


@pytest.fixture
def in_bucket(server, athena, lake):
    return Scene(server, athena, lake)


@pytest.fixture
def in_default(server, bucket):
    athena = Athena(server, database=unique("db").replace("-", "_"))
    athena.run(f"CREATE DATABASE {athena.database} LOCATION 's3://{bucket}/db'")
    return Scene(server, athena, f"arn:aws:s3tables:{REGION}:{ACCOUNT}:bucket/AwsDataCatalog")


@pytest.fixture(params=["in_bucket", "in_default"])
def scene(request):
    return request.getfixturevalue(request.param)


def row(number):
    return pa.table({"id": [number], "note": ["n"], "secret": ["s"]})


def vended_s3(server, table):
    keys = [table.io.properties[f"s3.{name}"] for name in ("access-key-id", "secret-access-key", "session-token")]
    return server.client("s3", keys=keys)


def test_select_reads_through_vended_keys_until_it_is_revoked(server, scene):
    scene.root.run("CREATE TABLE other AS SELECT 1 AS id")
    scene.grant(scene.steward.table())
    table = scene.catalog().load_table(scene.name)
    assert scan_ids(table) == [1, 2]
    s3 = vended_s3(server, table)
    with refused("AccessDenied"):
        s3.get_object(**bucket_and_key(scene.root.value('SELECT file_path FROM "other$files"')))
    scene.steward.revoke(scene.user, scene.steward.table(), "SELECT")
    with refused("AccessDenied"):
        s3.get_object(**scene.file)
    assert scene.is_shut()


def test_raw_writes_need_all(server, scene):
    scene.grant(scene.steward.table(), "SELECT", "INSERT", "DELETE", "ALTER", "DROP")
    table = scene.catalog().load_table(scene.name)
    with refused("AccessDenied"):
        vended_s3(server, table).delete_object(**scene.file)
    with pytest.raises(OSError, match=r"(?i)access.?denied"):
        table.append(row(3))
    with pytest.raises(ForbiddenError):
        table.transaction().set_properties(a="b").commit_transaction()
    scene.grant(scene.steward.table(), "ALL")
    table.append(row(3))
    assert scene.root.rows("SELECT id FROM t ORDER BY id") == [(1,), (2,), (3,)]


@pytest.mark.parametrize("part", ["columns", "filter"])
def test_a_part_gives_no_files_and_names_no_hidden_column(scene, part):
    steward = scene.steward
    scene.grant(steward.all_but("secret") if part == "columns" else steward.new_filter(columns=["id", "note"]))
    assert scene.sql.run("SELECT * FROM t").names == scene.columns() == ["id", "note"]
    with pytest.raises(ForbiddenError):
        scene.catalog().load_table(scene.name)
    with pytest.raises(ForbiddenError):
        scene.catalog().load_credentials(scene.name, "s3://any")
    with refused("AccessDenied"):
        scene.client("s3").get_object(**scene.file)
    with refused("AccessDenied"):
        scene.client("s3").list_objects_v2(Bucket=scene.file["Bucket"])
    s3tables, name = scene.client("s3tables"), {"tableBucketARN": scene.arn, "namespace": scene.root.database}
    for call in s3tables.get_table, s3tables.get_table_metadata_location:
        with refused("AccessDeniedException"):
            call(**name, name="t")
    glue, athena = scene.client("glue"), scene.client("athena")
    names = {"CatalogName": scene.root.catalog, "DatabaseName": scene.root.database}
    for reply in map(
        str,
        [
            scene.described(),
            glue.get_tables(**steward.where),
            glue.get_table_version(**steward.where, TableName="t"),
            glue.get_table_versions(**steward.where, TableName="t"),
            athena.get_table_metadata(**names, TableName="t"),
            athena.list_table_metadata(**names),
        ],
    ):
        assert "note" in reply
        assert "secret" not in reply
        assert "s3://" not in reply


def test_glue_alone_does_not_describe_a_table_with_hidden_parts(in_default):
    assert in_default.columns() == ["id", "note", "secret"]
    in_default.steward.new_filter()
    assert in_default.columns() == []
    set_rights(in_default.server, in_default.user, SQL_ONLY, allow("s3:GetObject"))
    assert in_default.columns() == ["id", "note", "secret"]
    assert "metadata_location" in in_default.described()["Parameters"]


def test_describe_shows_the_columns_and_no_data(in_bucket):
    with refused("AccessDeniedException"):
        in_bucket.described()
    in_bucket.grant(in_bucket.steward.table(), "DESCRIBE")
    assert in_bucket.columns() == ["id", "note", "secret"]
    assert "s3://" not in str(in_bucket.described())
    assert in_bucket.is_shut()


def test_a_grant_needs_glue_and_data_access_and_yields_to_a_deny(server, scene):
    scene.grant(scene.steward.table())
    for action in "glue:GetTable", "lakeformation:GetDataAccess":
        others = {"athena:*", "glue:GetTable", "lakeformation:GetDataAccess"} - {action}
        set_rights(server, scene.user, allow(sorted(others)))
        assert scene.is_shut()
    set_rights(server, scene.user, SQL_ONLY, deny(["s3tables:GetTableData", "s3:GetObject"]))
    assert scene.is_shut()
    set_rights(server, scene.user, SQL_ONLY)
    assert scene.sql.value("SELECT count(*) FROM t") == 2


def test_whoever_iam_lets_read_is_not_filtered(server, scene):
    scene.grant(scene.steward.new_filter())
    assert scene.sql.rows("SELECT * FROM t") == [(2,)]
    set_rights(server, scene.user, SQL_ONLY, allow(["s3tables:Get*", "s3:GetObject"]))
    assert scene.sql.value("SELECT count(secret) FROM t") == 2


def test_a_session_has_its_roles_grants_within_its_policy(server, in_bucket):
    role = make_role(server, SQL_ONLY)
    in_bucket.steward.grant(role, in_bucket.steward.table(), "SELECT")
    assert scan_ids(catalog_as(server, in_bucket.arn, assume(server, role, ROOT.keys)).load_table("shop.t")) == [1, 2]
    narrowed = assume(server, role, ROOT.keys, Policy=policy(allow(["athena:*", "glue:*"])))
    assert acting_as(server, in_bucket.root, narrowed).error("SELECT * FROM t").startswith("PERMISSION_DENIED")


def test_grants_follow_a_rename_and_never_pass_to_a_namesake(scene):
    scene.grant(scene.steward.table())
    scene.root.run("ALTER TABLE t RENAME TO renamed")
    scene.root.run("CREATE TABLE t AS SELECT 1 AS id")
    assert scene.sql.value("SELECT count(*) FROM renamed") == 2
    assert scene.is_shut()
    assert scene.steward.listed(scene.user) == [(scene.steward.table("renamed"), ["SELECT"], [])]
    s3 = vended_s3(scene.server, scene.catalog().load_table(f"{scene.root.database}.renamed"))
    scene.root.run("DROP TABLE renamed")
    scene.root.run("CREATE TABLE renamed AS SELECT 1 AS id")
    assert scene.is_shut("renamed")
    assert scene.steward.listed(scene.user) == []
    with refused("AccessDenied"):
        s3.get_object(**scene.file)


def test_changing_columns_reveals_nothing(in_bucket):
    root, steward = in_bucket.root, in_bucket.steward
    in_bucket.grant(steward.all_but("secret"))
    root.run("ALTER TABLE t CHANGE COLUMN note remark string")
    root.run("ALTER TABLE t CHANGE COLUMN secret note string")
    root.run("ALTER TABLE t ADD COLUMNS (secret string)")
    assert in_bucket.columns() == ["id", "remark"]
    assert in_bucket.sql.rows("SELECT * FROM t ORDER BY id") == [(1, "a"), (2, "b")]
    assert steward.listed(in_bucket.user) == [(steward.all_but("note", "secret"), ["SELECT"], [])]


def test_a_part_does_not_fit_another_tables_metadata(in_bucket, catalog, s3):
    in_bucket.grant(in_bucket.steward.columns("id"))
    table = catalog.load_table("shop.t")
    location = f"{table.location()}/metadata/other.metadata.json"
    other = table.metadata.model_dump_json().replace(
        str(table.metadata.table_uuid), "0" * 8 + "-0000" * 3 + "-" + "0" * 12
    )
    s3.put_object(**bucket_and_key(location), Body=other.encode())
    catalog.register_table("shop.t", location, overwrite=True)
    assert in_bucket.is_shut()


def test_listings_show_only_what_is_granted(in_bucket, catalog):
    for space in "aside", "zone", "zone.inner":
        catalog.create_namespace(space)
    for name in "shop.a", "shop.u", "shop.z", "zone.inner.t":
        catalog.create_table(name, IDS)
    in_bucket.grant(in_bucket.steward.columns("id"))
    in_bucket.grant(in_bucket.steward.table("u"), "DESCRIBE")
    in_bucket.grant(in_bucket.steward.database("zone.inner"), "DESCRIBE")
    own, glue, s3tables = in_bucket.catalog(), in_bucket.client("glue"), in_bucket.client("s3tables")
    assert own.list_namespaces() == [("shop",), ("zone",)]
    assert own.list_tables("zone.inner") == []
    with pytest.raises(ForbiddenError):
        own.list_tables("aside")
    assert in_bucket.sql.lines("SHOW TABLES") == ["t", "u"]
    assert [one["Name"] for one in glue.get_tables(**in_bucket.steward.where)["TableList"]] == ["t", "u"]
    catalogs = glue.get_catalogs(ParentCatalogId="s3tablescatalog")["CatalogList"]
    assert [one["CatalogId"] for one in catalogs] == [in_bucket.steward.id]
    pages = s3tables.get_paginator("list_tables").paginate(
        tableBucketARN=in_bucket.arn, PaginationConfig={"PageSize": 1}
    )
    assert [[one["name"] for one in page["tables"]] for page in pages] == [["t"], ["u"]]


def test_a_wildcard_covers_later_tables(in_bucket, catalog):
    in_bucket.grant(in_bucket.steward.all_tables())
    append_ids(catalog.create_table("shop.later", IDS), 7)
    assert scan_ids(in_bucket.catalog().load_table("shop.later")) == [7]
    with pytest.raises(NoSuchTableError):
        in_bucket.catalog().load_table("shop.missing")


def test_a_creator_owns_what_they_make(in_bucket, catalog):
    in_bucket.grant(in_bucket.steward.catalog(), "CREATE_DATABASE")
    own = in_bucket.catalog()
    own.create_namespace("mine")
    own.update_namespace_properties("mine", updates={"a": "b"})
    append_ids(own.create_table("mine.plain", IDS), 1)
    with own.create_table_transaction("mine.staged", IDS) as staged:
        staged.append(pa.table({"id": [2]}))
    assert scan_ids(own.load_table("mine.staged")) == scan_ids(catalog.load_table("mine.staged")) == [2]
    with pytest.raises(ForbiddenError):
        own.update_namespace_properties("shop", updates={"a": "b"})
    with pytest.raises(ForbiddenError):
        own.create_table("shop.theirs", IDS)
    own.rename_table("mine.plain", "mine.moved")
    for name in "mine.moved", "mine.staged":
        own.purge_table(name)
    own.drop_namespace("mine")
    assert catalog.list_namespaces() == [("shop",)]


def test_alter_cannot_move_a_table_under_a_wildcard(in_bucket, catalog):
    catalog.create_namespace("mine")
    steward, s3tables = in_bucket.steward, in_bucket.client("s3tables")
    in_bucket.grant(steward.table(), "ALTER")
    in_bucket.grant(steward.database("mine"), "ALL")
    name = {"tableBucketARN": in_bucket.arn, "namespace": "shop"}
    s3tables.rename_table(**name, name="t", newName="u")
    with refused("AccessDeniedException"):
        s3tables.rename_table(**name, name="u", newNamespaceName="mine")
    in_bucket.grant(steward.table("u"), "ALL")
    s3tables.rename_table(**name, name="u", newNamespaceName="mine")
    assert catalog.list_tables("mine") == [("mine", "u")]


def test_the_pages_example(server, athena, lake):
    athena.run("CREATE TABLE orders AS SELECT * FROM (VALUES (1, 'eu', 5), (2, 'us', 6)) v(id, region, total)")
    user = make_user(server, allow(["athena:*", "glue:Get*", "lakeformation:GetDataAccess"]))
    script = re.search(r"```sh\n(.*?)```", (REPOSITORY / "docs/lake-formation.md").read_text(), re.DOTALL)[1]
    server.run("bash", "-ec", script.replace("/lake", "/" + lake.split("/")[1]).replace("analyst", user.name))
    assert acting_as(server, athena, user.keys).rows("SELECT * FROM orders") == [(1, "eu")]
