"""What is copied, and that it reads alike with the source gone."""

import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyiceberg.transforms import IdentityTransform

from support.replication import FAR, Site, assert_mirrors
from support.rest import bucket_and_key, column, ok, set_ref, struct, update
from support.table_commands import PUBLIC_TABLES, Commands, append_ids, files_added_by, public_table, scan_ids
from support.writing import live_files, parquet_of

PUBLIC = json.loads((PUBLIC_TABLES / "index.json").read_text()) if PUBLIC_TABLES.exists() else []


def erase(site):
    site.s3tables.delete_table(**site.table())
    site.firn("maintain", "orders", "--purge")


@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize("when", ["first", "last"])
def test_every_snapshot_reads_alike_with_the_source_gone(tokyo, osaka, version, when):
    tokyo.create(version=version)
    if when == "first":
        tokyo.replicate(osaka)
    for statement in [
        "INSERT INTO orders SELECT n, 'old' FROM UNNEST(sequence(1, 20)) t(n)",
        "DELETE FROM orders WHERE id % 5 = 0",
        "ALTER TABLE orders ADD PARTITION FIELD bucket(3, id)",
        "ALTER TABLE orders ADD COLUMNS (price double)",
        "UPDATE orders SET note = 'new', price = id WHERE id < 8",
        "DELETE FROM orders WHERE id IN (2, 11)",
        "OPTIMIZE orders REWRITE DATA USING BIN_PACK",
        "DELETE FROM orders WHERE id = 3",
    ]:
        tokyo.sql.run(statement)
        if when == "first":
            tokyo.replicated()
    if when == "last":
        tokyo.replicate(osaka)
    tokyo.replicated()
    assert_mirrors(osaka, tokyo)

    queries = [f"SELECT * FROM orders FOR VERSION AS OF {snapshot} ORDER BY id" for snapshot in tokyo.snapshots()]
    expected = [tokyo.sql.rows(query) for query in queries]
    erase(tokyo)
    assert [osaka.sql.rows(query) for query in queries] == expected
    table = osaka.load()
    for snapshot, rows in zip(osaka.snapshots(), expected, strict=True):
        assert scan_ids(table, snapshot_id=snapshot) == [row[0] for row in rows]


@pytest.mark.parametrize("version", [2, 3])
def test_no_file_of_a_replica_names_the_source(tokyo, osaka, version):
    tokyo.create(version=version)
    tokyo.insert(1, 2, 3)
    tokyo.sql.run("DELETE FROM orders WHERE id = 2")
    tokyo.replicate(osaka)
    tokyo.replicated()
    table = osaka.load()
    data, deletes = sorted(live_files(table), key=lambda file: file.content)
    content = osaka.s3.get_object(**bucket_and_key(deletes.file_path))["Body"].read()
    assert deletes.file_size_in_bytes == len(content)
    assert tokyo.load().location().encode() not in content
    if version == 3:
        assert f'"referenced-data-file":"{data.file_path}"'.encode() in content
    else:
        assert parquet_of(table, deletes).read().to_pylist() == [{"file_path": data.file_path, "pos": 1}]
        assert deletes.lower_bounds[2147483546] == deletes.upper_bounds[2147483546] == data.file_path.encode()


@pytest.mark.parametrize("name", [entry["name"] for entry in PUBLIC])
def test_tables_that_other_engines_wrote(server, tokyo, osaka, name):
    entry, folder = public_table(name)
    here, there = Commands(server, tokyo.arn), Commands(server, osaka.arn)
    here.import_table(folder / entry["current_metadata"], "orders", "--map", f"{entry['location_prefix']}={folder}")
    tokyo.replicate(osaka)
    tokyo.replicated()
    assert_mirrors(osaka, tokyo)
    rows = here.rows("orders")
    erase(tokyo)
    assert sorted(map(str, there.rows("orders", variables={"AWS_REGION": osaka.region}))) == sorted(map(str, rows))


def test_tags_branches_rollbacks_and_properties(tokyo, osaka):
    tokyo.create()
    tokyo.replicate(osaka)
    table = tokyo.load()
    first, second = append_ids(table, 1), append_ids(table, 2)
    for step in [
        lambda: table.manage_snapshots().create_tag(first, "audit", 10**10).create_branch(second, "trial").commit(),
        lambda: append_ids(table, 3, branch="trial"),
        lambda: ok(tokyo.rest.commit(set_ref(first))),
        lambda: ok(tokyo.rest.commit(update("set-properties", updates={"write.data.path": f"{table.location()}/d"}))),
        lambda: tokyo.insert(4),
        lambda: table.refresh().update_sort_order().asc("id", IdentityTransform()).commit(),
        lambda: table.refresh().manage_snapshots().remove_tag("audit").commit(),
    ]:
        step()
        tokyo.replicated()
        assert_mirrors(osaka, tokyo)
    assert (osaka.ids(), osaka.ids("orders FOR VERSION AS OF 'trial'")) == ([1, 4], [1, 2, 3])


@pytest.mark.parametrize("old_version", [1, 2])
def test_an_upgrade_keeps_rows_and_their_ids(tokyo, osaka, old_version):
    tokyo.rest.create(version=old_version)
    tokyo.replicate(osaka)
    append_ids(tokyo.load(), 1, 2, 3)
    tokyo.replicated()
    for version in (2, 3):
        ok(tokyo.rest.commit(update("upgrade-format-version", format_version=version)))
        tokyo.insert(version * 10)
        tokyo.sql.run(f"DELETE FROM orders WHERE id = {version}")
        tokyo.replicated()
    assert_mirrors(osaka, tokyo)
    # An update writes each row's id into its file.
    osaka.firn("promote")
    lineages = []
    for site in (tokyo, osaka):
        site.sql.run("UPDATE orders SET city = 'Kyoto'")
        table = site.load()
        files = files_added_by(table, table.current_snapshot().snapshot_id)
        data = [file for file in live_files(table) if file.file_path in files and file.content == 0]
        rows = pa.concat_tables(parquet_of(table, file).read(["id", "_row_id"]) for file in data)
        lineages.append(rows.sort_by("id").to_pylist())
    assert [row["id"] for row in lineages[0]] == [1, 20, 30]
    assert lineages[0] == lineages[1]


def statistics_file(kind, name):
    if kind == "statistics":
        footer = json.dumps({"blobs": [], "properties": {"name": name}}).encode()
        return b"PFA1PFA1" + footer + len(footer).to_bytes(8, "little") + b"PFA1"
    content = io.BytesIO()
    pq.write_table(pa.table({"name": [name]}), content)
    return content.getvalue()


@pytest.mark.parametrize("kind", ["statistics", "partition-statistics"])
def test_statistics_come_and_go(tokyo, osaka, kind):
    tokyo.create()
    tokyo.insert(1)
    tokyo.replicate(osaka)
    [snapshot] = tokyo.snapshots()
    for name in ("first", "second"):
        path = f"{tokyo.metadata()['location']}/metadata/{name}.stats"
        content = statistics_file(kind, name)
        tokyo.s3.put_object(**bucket_and_key(path), Body=content)
        file = {"snapshot-id": snapshot, "statistics-path": path, "file-size-in-bytes": len(content)}
        if kind == "statistics":
            file |= {"file-footer-size-in-bytes": 1, "blob-metadata": []}
        ok(tokyo.rest.commit({"action": f"set-{kind}", kind: file}))
        tokyo.replicated()
        assert_mirrors(osaka, tokyo)
        [copy] = osaka.metadata()[kind]
        assert osaka.s3.get_object(**bucket_and_key(copy["statistics-path"]))["Body"].read() == content
    ok(tokyo.rest.commit(update(f"remove-{kind}", snapshot_id=snapshot)))
    tokyo.replicated()
    assert osaka.metadata()[kind] == []


def test_a_table_registered_from_an_ordinary_bucket(server, tokyo, osaka, bucket):
    glue = server.glue_catalog()
    glue.create_namespace(bucket.replace("-", "_"), {"location": f"s3://{bucket}/a/rather/long/prefix"})
    name = (bucket.replace("-", "_"), "orders")
    table = glue.create_table(name, pa.schema([("id", pa.int64())]))
    append_ids(table, 1, 2)
    glue.drop_table(name)
    ok(tokyo.rest.register(table.metadata_location))
    tokyo.sql.run("DELETE FROM orders WHERE id = 1")
    tokyo.replicate(osaka)
    tokyo.replicated()
    assert_mirrors(osaka, tokyo)
    assert scan_ids(osaka.load()) == [2]


def test_a_damaged_file_is_not_passed_on(own_server):
    tokyo, osaka = Site(own_server), Site(own_server, FAR, namespace=False)
    tokyo.create()
    tokyo.insert(1)
    [file] = own_server.data.glob("**/*.parquet")
    whole = file.read_bytes()
    file.write_bytes(whole[:10] + bytes([whole[10] ^ 1]) + whole[11:])
    tokyo.replicate(osaka)
    tokyo.failure(f"{file.name} does not match its checksum")
    file.write_bytes(whole)
    tokyo.replicated()
    assert osaka.ids() == [1]


def test_an_old_snapshot_that_the_source_cannot_read_is_left_out(own_server):
    tokyo, osaka = Site(own_server), Site(own_server, FAR, namespace=False)
    tokyo.create()
    tokyo.insert(1)
    [file] = own_server.data.glob("**/*.parquet")
    tokyo.sql.run("DELETE FROM orders")
    tokyo.insert(2)
    file.unlink()
    tokyo.replicate(osaka)
    tokyo.replicated()
    assert (osaka.snapshots(), osaka.ids()) == (tokyo.snapshots()[1:], [2])
    assert any(file.name in line.get("error", "") for line in own_server.log())


def test_a_manifest_cannot_bring_another_tables_file_along(tokyo, osaka):
    for name in ("orders", "secret"):
        tokyo.create(name)
    tokyo.insert(1, name="secret")
    [file] = live_files(tokyo.load("secret"))
    with tokyo.load().transaction() as change, change.update_snapshot().fast_append() as append:
        append.append_data_file(file)
    tokyo.replicate(osaka, table="orders")
    tokyo.failure("outside the table's warehouse")


def test_a_name_that_is_used_again_is_not_mistaken_for_the_old_file(tokyo, osaka):
    tokyo.rest.create(schema=struct(column(1, "id", "long")))
    tokyo.replicate(osaka)
    path = f"{tokyo.metadata()['location']}/data/part-0.parquet"

    def load_file(row):
        table = tokyo.load()
        with table.io.new_output(path).create() as output:
            pq.write_table(pa.table({"id": [row]}), output)
        table.add_files([path])

    load_file(1)
    tokyo.sql.run("DELETE FROM orders")
    tokyo.replicated()
    tokyo.expire()
    load_file(2)
    tokyo.failure("part-0.parquet has been written again")
    assert osaka.ids(f"orders FOR VERSION AS OF {osaka.snapshots()[0]}") == [1]
    osaka.expire()
    tokyo.replicated()
    assert osaka.ids() == [2]
