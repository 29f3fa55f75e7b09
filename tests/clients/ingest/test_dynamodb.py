"""What DynamoDB's items become, with moto's server as the source."""

from datetime import UTC, datetime
from decimal import Decimal

import pytest

from support.checks import eventually, refused
from support.ingest import becomes
from support.replication import metric

NESTED = {"id": "a", "a": {"b": 1, "c": {"d": "x"}}}


@pytest.fixture
def items(target, new_items):
    table = new_items()
    target.configure(table.name, TargetTableName="items")
    return table


def test_each_type_arrives_alike_by_scan_and_by_stream(target, items):
    item = {"s": "日本\n'", "n": Decimal("-1.5"), "b": b"\0\xff", "flag": True, "none": None}
    item |= {"ss": {"x"}, "ns": {2}, "bs": {b"y"}, "l": ["x", 1, None, {"k": [True]}]}
    items.put_item(Item=item | {"id": "scanned"})
    target.follow(items.table_arn)
    items.put_item(Item=item | {"id": "streamed"})
    row = {"s": "日本\n'", "n": -1.5, "b": b"\0\xff", "flag": True, "_rescued": None}
    row |= {"ss": ["x"], "ns": [2.0], "bs": [b"y"], "l": ["x", "1", None, '{"k":[true]}']}
    becomes(lambda: target.scan("items"), [row | {"id": "scanned"}, row | {"id": "streamed"}])


@pytest.mark.parametrize(
    ("unnest", "columns"),
    [
        ("FULL", {"a.b": 1.0, "a.c.d": "x"}),
        ("TOPLEVEL", {"a": {"b": 1.0, "c": {"d": "x"}}}),
        ("NOUNNEST", {"value": {"a": {"b": 1.0, "c": {"d": "x"}}}}),
    ],
)
def test_maps_are_unnested_as_asked(target, new_items, unnest, columns):
    items = new_items()
    target.configure(items.name, UnnestSpec=unnest)
    items.put_item(Item=NESTED)
    target.follow(items.table_arn)
    assert target.scan(items.name) == [{"id": "a", "_rescued": None} | columns]
    items.put_item(Item={"id": "b", "a": {"c": {"e": True}}})
    path = {"FULL": '"a.c.e"', "TOPLEVEL": "a.c.e", "NOUNNEST": "value.a.c.e"}[unnest]
    target.shows(f"SELECT id, {path} FROM {items.name} ORDER BY id", [("a", None), ("b", True)])


def test_a_value_that_does_not_fit_is_rescued_and_counted(target, items):
    items.put_item(Item={"id": "a", "n": 1, "name": "x"})
    arn = target.follow(items.table_arn)
    items.put_item(Item={"id": "b", "n": "many", "Name": "upper", "name": "lower"})
    items.put_item(Item={"id": "c", "n": 12345678901234567891})
    becomes(
        lambda: [(row["n"], row["name"], row["_rescued"]) for row in target.scan("items")],
        [
            (1.0, "x", None),
            (None, "lower", {"n": "many", "Name": "upper"}),
            (None, None, {"n": "12345678901234567891"}),
        ],
    )
    becomes(lambda: metric(target.server, "firn_ingest_set_aside_total", arn=arn), [3])
    becomes(lambda: metric(target.server, "firn_ingest_lag_seconds", arn=arn), [0])
    assert metric(target.server, "firn_ingest_rows_total", arn=arn)[0] >= 3
    assert metric(target.server, "firn_ingest_errors_total", arn=arn) == [0]


def test_numeric_keys_that_share_a_double_stay_apart(target, new_items):
    items, big = new_items(id="N", part="B"), 2**63
    for number in big, big + 1, big + 2:
        items.put_item(Item={"id": number, "part": b"p", "n": number - big})
    target.follow(items.table_arn)
    items.delete_item(Key={"id": big + 1, "part": b"p"})
    target.shows(f"SELECT n, _rescued['id'] FROM {items.name} ORDER BY n", [(0.0, str(big)), (2.0, str(big + 2))])


def test_partitions_follow_the_spec(target, new_items):
    items = new_items()
    spec = [{"FieldName": "at", "FunctionSpec": "day", "ConversionSpec": "epoch_sec"}, {"FieldName": "kind"}]
    target.configure(items.name, PartitionSpec=spec)
    items.put_item(Item={"id": "a", "at": 86_400, "kind": "x"})
    target.follow(items.table_arn)
    items.put_item(Item={"id": "b", "at": 0, "kind": "x"})
    items.put_item(Item={"id": "a", "at": 172_800, "kind": "y"})
    days = [datetime(1970, 1, day, tzinfo=UTC) for day in (3, 1)]
    becomes(lambda: [row["_at_time"] for row in target.scan(items.name)], days)
    table = target.table(items.name)
    assert [(field.name, str(field.transform)) for field in table.spec().fields] == [
        ("_at_time_day", "day"),
        ("kind", "identity"),
    ]
    assert len(table.scan(row_filter="kind = 'y'").plan_files()) == 1

    other = new_items()
    target.configure(other.name, PartitionSpec=[{"FieldName": "at", "FunctionSpec": "day"}])
    with refused("ValidationException", "needs a ConversionSpec"):
        target.integrate(other.table_arn)


def test_a_table_without_streams_is_refreshed_deletes_included(target, new_items):
    items = new_items(streams=False)
    for name in "abc":
        items.put_item(Item={"id": name})
    target.follow(items.table_arn, IntegrationConfig={"RefreshInterval": "1s"})
    items.delete_item(Key={"id": "a"})
    items.put_item(Item={"id": "b", "state": "paid"})
    target.shows(f"SELECT id, state FROM {items.name} ORDER BY id", [("b", "paid"), ("c", None)])


def test_an_interval_or_a_single_sync_holds_changes_back(target, new_items):
    once, hourly, often = new_items(), new_items(), new_items()
    configs = {"ContinuousSync": False}, {"RefreshInterval": "60"}, {"RefreshInterval": "1s"}
    arns = []
    for items, config in zip((once, hourly, often), configs, strict=True):
        items.put_item(Item={"id": "a"})
        arns.append(target.follow(items.table_arn, IntegrationConfig=config))
        items.put_item(Item={"id": "b"})
    target.shows(f"SELECT count(*) FROM {often.name}", [(2,)])
    target.server.stop()
    target.server.start()
    often.put_item(Item={"id": "c"})
    target.shows(f"SELECT count(*) FROM {often.name}", [(3,)])
    assert [target.athena.value(f"SELECT count(*) FROM {items.name}") for items in (once, hourly)] == [1, 1]
    target.glue.modify_integration(IntegrationIdentifier=arns[1], IntegrationConfig={"RefreshInterval": "1s"})
    target.shows(f"SELECT count(*) FROM {hourly.name}", [(2,)])


@pytest.mark.parametrize(
    ("attributes", "reason"), [({"a:b": 1}, "colon"), ({f"c{n}": n for n in range(1000)}, "over 1000 columns")]
)
def test_an_item_that_cannot_be_a_row_fails_the_integration_until_it_is_modified(target, items, attributes, reason):
    items.put_item(Item={"id": "a"})
    arn = target.follow(items.table_arn)
    items.put_item(Item={"id": "b"} | attributes)
    assert reason in target.reaches(arn, "FAILED")
    assert target.athena.rows("SELECT id FROM items") == [("a",)]
    items.put_item(Item={"id": "b"})
    target.glue.modify_integration(IntegrationIdentifier=arn, Description="Mended")
    target.shows("SELECT id FROM items ORDER BY id", [("a",), ("b",)])
    eventually(lambda: target.describe(arn)["Status"] == "ACTIVE")
