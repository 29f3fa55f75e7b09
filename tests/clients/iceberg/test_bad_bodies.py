import json

import pytest

from support.rest import (
    BAD_REQUEST,
    ORDERS,
    add_snapshot,
    change,
    error_of,
    requirement,
    set_properties,
)

BODIES = {
    "empty": b"",
    "cut short": b'{"updates": [',
    "not an object": b"[]",
    "not UTF-8": b'{"updates": [], "x": "\xff"}',
    "wrongly typed": b'{"updates": {}}',
    "deeply nested": b'{"updates": [], "x": ' + b"[" * 100_000 + b"]" * 100_000 + b"}",
    "an id beyond a long": json.dumps(change(add_snapshot(2**63, 1))).encode(),
    "an unknown requirement": json.dumps(change(requires=[requirement("luck")])).encode(),
}


@pytest.mark.parametrize("case", BODIES)
def test_a_malformed_commit_is_a_bad_request(rest, orders, case):
    assert error_of(rest.post(ORDERS, data=BODIES[case])) == BAD_REQUEST


def test_an_oversized_commit_is_refused(rest, orders):
    assert error_of(rest.commit(set_properties(big="x" * (17 << 20))))[0] in (400, 413)
    assert rest.load() == orders
