import uuid

import pytest

from support.rest import (
    NO_TABLE,
    ORDERS,
    SCHEMA,
    TABLES,
    VIEWS,
    append,
    change,
    error_of,
    identifier,
    main_is,
    ok,
    race,
    view_definition,
)


@pytest.fixture
def key():
    return {"Idempotency-Key": str(uuid.uuid4())}


def test_racing_repeats_commit_once(rest, orders, key):
    updates = append(1)
    replies = race(lambda _: ok(rest.commit(*updates, requires=[main_is(None)], headers=key)))
    assert replies == [rest.load()] * 8
    assert error_of(rest.commit(*append(2), headers=key))[0] == 422


def test_a_refusal_is_repeated_too(rest, key):
    assert error_of(rest.send("DELETE", ORDERS, headers=key)) == NO_TABLE
    rest.create()
    assert error_of(rest.send("DELETE", ORDERS, headers=key)) == NO_TABLE
    assert rest.table_names() == ["orders"]


def test_keys_survive_a_crash(own_server, own_rest):
    calls = [
        ("POST", "namespaces", {"namespace": ["hr"], "properties": {"a": "b"}}),
        ("POST", "namespaces/hr/properties", {"removals": ["a", "z"]}),
        ("DELETE", "namespaces/hr", None),
        ("POST", TABLES, {"name": "staged", "schema": SCHEMA, "stage-create": True}),
        ("POST", VIEWS, view_definition()),
        ("POST", ORDERS, change(*append(1))),
        ("POST", "tables/rename", {"source": identifier("orders"), "destination": identifier("sales")}),
        ("DELETE", f"{TABLES}/sales", None),
    ]
    calls = [(*call, {"Idempotency-Key": str(uuid.uuid4())}) for call in calls]
    own_rest.create()
    first = [own_rest.send(*call) for call in calls]
    assert all(reply.ok for reply in first)
    own_server.kill()
    own_server.start()
    for call, reply in zip(calls, first, strict=True):
        assert ok(own_rest.send(*call), reply.status_code) == ok(reply, reply.status_code)
