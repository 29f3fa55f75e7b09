import pytest

from support.rest import (
    BAD_REQUEST,
    EXISTS,
    NO_NAMESPACE,
    NO_TABLE,
    ORDERS,
    SCHEMA,
    TABLES,
    append,
    error_of,
    identifier,
    ok,
    race,
    requirement,
    set_properties,
    set_ref,
    snapshot_ids,
    update,
)


@pytest.mark.parametrize(("wanted", "folder"), [("s3://elsewhere/orders", ""), ("{location}/orders", "/table")])
def test_a_staged_table_appears_only_with_its_commit(rest, wanted, folder):
    wanted = wanted.format(**ok(rest.get("namespaces/shop"))["properties"])
    location = rest.create(stage_create=True, location=wanted)["metadata"]["location"]
    assert location.endswith(f"--table-s3{folder}")
    assert rest.table_names() == []
    updates = [
        update("add-schema", schema=SCHEMA),
        update("set-current-schema", schema_id=-1),
        update("add-spec", spec={"fields": []}),
        update("set-default-spec", spec_id=-1),
        update("add-sort-order", sort_order={"fields": []}),
        update("set-default-sort-order", sort_order_id=-1),
        update("set-location", location=location),
        *append(1),
    ]
    statuses = race(lambda _: rest.commit(*updates, requires=[requirement("create")]).status_code)
    assert sorted(statuses) == [200] + [409] * 7
    assert rest.load()["metadata"]["location"] == location


def test_a_rename_needs_a_free_name_in_a_namespace(rest, orders):
    def rename(*to):
        return rest.post("tables/rename", {"source": identifier("orders"), "destination": identifier(*to)})

    rest.create("taken")
    assert error_of(rename("taken")) == EXISTS
    assert error_of(rename("sales", "absent")) == NO_NAMESPACE
    assert error_of(rename("Sales", "absent")) == NO_NAMESPACE
    assert error_of(rename("Sales")) == BAD_REQUEST
    ok(rename("sales"), 204)
    assert rest.load("sales") == orders
    assert error_of(rename("again")) == NO_TABLE


def test_an_etag_names_a_version_and_a_choice_of_snapshots(rest, orders):
    etag = rest.commit(*append(1), *append(2), *append(3), set_ref(1, "v1", "tag")).headers["ETag"]
    cached = {"If-None-Match": etag}
    assert rest.get(ORDERS, cached).status_code == 304
    assert snapshot_ids(ok(rest.get(ORDERS, cached, snapshots="refs"))["metadata"]) == [1, 3]
    ok(rest.commit(set_properties(a="b")))
    assert snapshot_ids(ok(rest.get(ORDERS, cached))["metadata"]) == [1, 2, 3]


def test_listing_is_paged_only_on_request(rest):
    for name in "cab":
        rest.create(name)
    first = ok(rest.get(TABLES, pageToken="", pageSize=2))
    last = ok(rest.get(TABLES, pageToken=first["next-page-token"], pageSize=2))
    assert first["identifiers"] == [identifier("a"), identifier("b")]
    assert last == {"identifiers": [identifier("c")], "next-page-token": None}
    assert len(ok(rest.get(TABLES, pageSize=2))["identifiers"]) == 3
