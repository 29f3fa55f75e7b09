import uuid

from support.rest import (
    BAD_REQUEST,
    CONFLICT,
    EXISTS,
    NO_TABLE,
    TABLES,
    VIEWS,
    change,
    error_of,
    identifier,
    ok,
    requirement,
    update,
    view_definition,
    view_version,
)

REPORT = f"{VIEWS}/report"


def replace(rest, **version):
    return rest.post(
        REPORT,
        change(
            update("add-view-version", view_version=view_version(**version)),
            update("set-current-view-version", view_version_id=-1),
        ),
    )


def test_a_view_is_replaced_renamed_dropped_and_registered_again(rest):
    ok(rest.post(VIEWS, view_definition()))
    view = ok(replace(rest, sql="SELECT 2"))
    assert [entry["version-id"] for entry in view["metadata"]["version-log"]] == [1, 2]
    assert error_of(replace(rest, dialect="spark")) == BAD_REQUEST
    assert error_of(rest.post(REPORT, change(requires=[requirement("view-uuid", uuid=str(uuid.uuid4()))]))) == CONFLICT
    ok(rest.post("views/rename", {"source": identifier("report"), "destination": identifier("old")}), 204)
    ok(rest.delete(f"{VIEWS}/old"), 204)
    ok(rest.post("namespaces/shop/register-view", {"name": "report", "metadata-location": view["metadata-location"]}))
    assert ok(rest.get(REPORT)) == view


def test_views_and_tables_share_names_but_not_routes(rest, orders):
    assert error_of(rest.post(VIEWS, view_definition("orders"))) == EXISTS
    ok(rest.post(VIEWS, view_definition()))
    assert (rest.table_names(), ok(rest.get(VIEWS))["identifiers"]) == (["orders"], [identifier("report")])
    assert error_of(rest.delete(f"{TABLES}/report")) == NO_TABLE
    assert error_of(rest.get(f"{VIEWS}/orders")) == (404, "NoSuchViewException")
