"""No operation exists without a check. The rows are in tests/support/walk."""

import json
import re

import pytest

from support.access import ROOT, allow, make_account, make_user, policy
from support.audit import AuditLog
from support.dynamodb import FakeTable
from support.ingest import server_reading
from support.oidc import flags_trusting
from support.server import ACCOUNT
from support.walk import ROWS
from support.walk.rows import call_http, client
from support.walk.world import ISSUER, World

REFUSAL = r"AccessDenied|ACCESS_DENIED|Forbidden|not authorized"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("walk")
    flags = *flags_trusting(ISSUER, folder), "--postgres-hosts", "127.0.0.1:1"
    with FakeTable() as source, server_reading(source.url, folder, *flags) as running:
        yield running


@pytest.fixture(scope="module")
def user(server):
    return make_user(server)


@pytest.fixture(scope="module")
def stranger(server):
    """The root of another account, who may do anything there."""
    return make_account(server)


class Trial:
    """One row's call, made as several callers."""

    def __init__(self, server, user, row):
        self.server, self.user, self.row = server, user, row
        self.world = World(server, user)
        self.log = AuditLog(server)

    def call(self, keys):
        """Returns the reply, and the request's lines in the audit log."""
        self.arguments = self.row.prepare(self.world)
        self.log.take()
        reply = self.row.send(self.server, keys, self.arguments)
        return reply, [line for line in self.log.take() if line["protocol"] != "sql"]

    def call_with(self, actions):
        self.row.prepare(self.world)
        document = policy(allow(actions or "nothing:Nothing"))
        iam = client(self.server, "iam", ROOT.keys)
        iam.put_user_policy(UserName=self.user.name, PolicyName="own", PolicyDocument=document)
        return self.call(self.user.keys)

    def is_unproven(self, keys):
        reply, lines = self.call(keys)
        assert reply.status in (400, 401, 403), reply
        assert [line["outcome"] for line in lines] == ["unauthenticated"], reply

    def is_denied(self, who, actions, reply, lines):
        # A batch reports its refusals within a success, and a HEAD request has no words for one.
        assert reply.status == 403 or (reply.status in (200, 400) and re.search(REFUSAL, reply.text)), reply
        assert [(line["outcome"], line["principal"]) for line in lines] == [("denied", who.arn)], (reply, lines)
        assert set(lines[0]["actions"]) <= set(actions), (reply, lines)
        assert (lines[0]["protocol"], lines[0]["operation"]) == (self.row.protocol, self.row.operation)

    def stays_in_its_account(self, reply, lines):
        assert reply.status < 500, reply
        assert not [name for name in self.world.names if name in reply.text and name not in str(self.arguments)]
        changed = [line["resources"] for line in lines if line["outcome"] == "done"]
        assert ACCOUNT not in str(changed), lines

    def works(self, reply, lines):
        if self.row.fails:
            assert self.row.fails in reply.text, reply
            return
        assert reply.status < 300, reply
        assert not re.search(REFUSAL, reply.text), reply
        assert [line["outcome"] for line in lines] == ["done"] * self.row.is_change, lines


def test_every_operation_has_a_row(server):
    reply = call_http("firn", server, ROOT.keys, {"request": "GET /operations", "body": None})
    served = {(protocol, name) for protocol, names in json.loads(reply.text).items() for name in names}
    walked = {(row.protocol, row.operation) for row in ROWS}
    assert sorted(served - walked) == [], "add rows for these to tests/support/walk"
    assert sorted(walked - served) == []


@pytest.mark.parametrize("row", ROWS, ids=lambda row: f"{row.protocol}-{row.operation}")
def test_an_operation_needs_exactly_its_actions(server, user, stranger, row):
    trial = Trial(server, user, row)
    if row.anonymous:
        trial.works(*trial.call(None))
        return
    trial.is_unproven(None)
    trial.is_unproven((user.keys[0], "wrong"))

    if row.local:
        trial.stays_in_its_account(*trial.call(stranger.keys))
    else:
        trial.is_denied(stranger, row.actions, *trial.call(stranger.keys))

    if row.operator:
        trial.is_denied(user, row.actions, *trial.call_with("*"))
        trial.works(*trial.call(ROOT.keys))
        return
    if len(row.actions) > 1:
        trial.is_denied(user, row.actions, *trial.call_with([]))
    for missing in row.actions:
        trial.is_denied(user, [missing], *trial.call_with([action for action in row.actions if action != missing]))
    trial.works(*trial.call_with(row.actions))
