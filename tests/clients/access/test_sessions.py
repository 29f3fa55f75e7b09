"""AssumeRole, GetSessionToken and GetCallerIdentity."""

import json
import time

import pytest

from support.access import (
    ROOT,
    Principal,
    allow,
    assume,
    deny,
    keys_of,
    make_account,
    make_role,
    make_user,
    policy,
    set_rights,
    trust,
    unique,
)
from support.checks import refused
from support.credentials import ask_for_token, rest_as, variables_of
from support.rest import ok, request_token
from support.server import ACCOUNT, KEY_ID, ROOT_KEY_VARIABLES, SECRET, Server
from support.table_commands import Commands

MAY_ASSUME = allow("sts:AssumeRole")


def identity_of(server, keys):
    return server.client("sts", keys=keys).get_caller_identity()


def seconds_left(reply):
    return reply["Credentials"]["Expiration"].timestamp() - time.time()


def test_each_caller_learns_who_it_is(server):
    user, role = make_user(server, Path="/people/"), make_role(server, Path="/jobs/")
    iam = server.iam()
    user_id, role_id = (
        iam.get_user(UserName=user.name)["User"]["UserId"],
        iam.get_role(RoleName=role.name)["Role"]["RoleId"],
    )
    reply = server.client("sts").assume_role(RoleArn=role.arn, RoleSessionName="night@shift")
    session = {
        "Arn": f"arn:aws:sts::{ACCOUNT}:assumed-role/{role.name}/night@shift",
        "UserId": f"{role_id}:night@shift",
    }
    assert reply["AssumedRoleUser"] == {"Arn": session["Arn"], "AssumedRoleId": session["UserId"]}
    for keys, expected in [
        (ROOT.keys, {"Arn": ROOT.arn, "UserId": ACCOUNT}),
        (user.keys, {"Arn": user.arn, "UserId": user_id}),
        (keys_of(reply["Credentials"]), session),
    ]:
        assert identity_of(server, keys).items() >= (expected | {"Account": ACCOUNT}).items()


def test_a_session_has_the_roles_present_rights_and_not_the_users(server, bucket):
    user = make_user(server, MAY_ASSUME, allow("s3:PutObject"))
    role = make_role(server, allow("s3:ListBucket"))
    s3 = server.client("s3", keys=assume(server, role, user.keys))
    assert s3.list_objects_v2(Bucket=bucket)["KeyCount"] == 0
    with refused("AccessDenied", f"assumed-role/{role.name}/test is not authorized to perform: s3:PutObject"):
        s3.put_object(Bucket=bucket, Key="k", Body=b"")
    set_rights(server, role, allow("s3:PutObject"))
    s3.put_object(Bucket=bucket, Key="k", Body=b"")


@pytest.mark.parametrize(
    ("trusted", "rights", "admitted"),
    [
        ("account", [MAY_ASSUME], True),
        ("account", [], False),
        ("user", [], True),
        ("user", [deny("sts:AssumeRole")], False),
        ("another", [MAY_ASSUME], False),
    ],
)
def test_the_trust_policy_and_the_callers_own_decide(server, trusted, rights, admitted):
    user = make_user(server, *rights)
    arn = {"account": ROOT.arn, "user": user.arn, "another": make_user(server).arn}[trusted]
    role = make_role(server, trusting=trust(arn))
    if admitted:
        assert identity_of(server, assume(server, role, user.keys))["Arn"].endswith(f"{role.name}/test")
    else:
        with refused(
            "AccessDenied", f"{user.arn} is not authorized to perform: sts:AssumeRole on resource: {role.arn}"
        ):
            assume(server, role, user.keys)


def test_a_deny_in_the_trust_policy_wins_and_an_absent_role_trusts_nobody(server):
    user, role = make_user(server, MAY_ASSUME), make_role(server)
    document = policy(trust(ROOT.arn), trust(user.arn, Effect="Deny"))
    server.iam().update_assume_role_policy(RoleName=role.name, PolicyDocument=document)
    with refused("AccessDenied", "explicit deny in the role's trust policy"):
        assume(server, role, user.keys)
    with refused("AccessDenied"):
        assume(server, Principal(ACCOUNT, "absent", f"arn:aws:iam::{ACCOUNT}:role/absent"), ROOT.keys)


def test_across_accounts_both_sides_must_allow_and_an_external_id_can_be_asked_for(server, bucket):
    partner = make_account(server)
    user = make_user(server, root=partner)
    condition = {"StringEquals": {"sts:ExternalId": "deal-17"}}
    role = make_role(server, allow("s3:ListBucket"), trusting=trust(user.arn, Condition=condition))
    with refused("AccessDenied"):
        assume(server, role, user.keys, ExternalId="deal-17")
    set_rights(server, user, allow("sts:AssumeRole", role.arn), root=partner)
    for options in [{}, {"ExternalId": "deal-18"}]:
        with refused("AccessDenied"):
            assume(server, role, user.keys, **options)
    keys = assume(server, role, user.keys, ExternalId="deal-17")
    assert identity_of(server, keys)["Account"] == ACCOUNT
    assert server.client("s3", keys=keys).list_objects_v2(Bucket=bucket)["KeyCount"] == 0
    with refused("AccessDenied"):
        assume(server, make_role(server), partner.keys)


def test_conditions_see_the_sessions_name_and_the_roles_tags(server):
    user = make_user(server, MAY_ASSUME | {"Condition": {"StringEquals": {"aws:ResourceTag/team": "red"}}})
    named = trust(ROOT.arn, Condition={"StringEquals": {"sts:RoleSessionName": "${aws:username}"}})
    red, blue = (make_role(server, trusting=named, Tags=[{"Key": "team", "Value": team}]) for team in ["red", "blue"])
    assume(server, red, user.keys, RoleSessionName=user.name)
    for role, name in [(red, "somebody-else"), (blue, user.name)]:
        with refused("AccessDenied"):
            assume(server, role, user.keys, RoleSessionName=name)


def test_session_policies_only_narrow(server, bucket):
    role = make_role(server, allow(["s3:PutObject", "s3:GetObject", "s3:ListBucket"]))
    managed = server.iam().create_policy(PolicyName=unique("p"), PolicyDocument=policy(allow("s3:GetObject")))["Policy"]
    inline = policy(allow(["s3:PutObject", "s3:DeleteObject"]))
    s3 = server.client("s3", keys=assume(server, role, ROOT.keys, Policy=inline, PolicyArns=[{"arn": managed["Arn"]}]))
    s3.put_object(Bucket=bucket, Key="k", Body=b"x")
    assert s3.get_object(Bucket=bucket, Key="k")["Body"].read() == b"x"
    with refused("AccessDenied"):
        s3.list_objects_v2(Bucket=bucket)
    with refused("AccessDenied"):
        s3.delete_object(Bucket=bucket, Key="k")


def test_a_chain_keeps_to_an_hour_and_to_the_session_policy(server):
    first = make_role(server)
    second = make_role(server, trusting=trust(first.arn), MaxSessionDuration=7200)
    keys = assume(server, first, ROOT.keys)
    assert second.name in identity_of(server, assume(server, second, keys))["Arn"]
    with refused("ValidationError", "role chaining"):
        assume(server, second, keys, DurationSeconds=3601)
    assume(server, second, assume(server, first, ROOT.keys, Policy=policy(MAY_ASSUME)))
    with refused("AccessDenied"):
        assume(server, second, assume(server, first, ROOT.keys, Policy=policy(allow("s3:*"))))


def test_a_session_lasts_as_long_as_was_asked_within_the_roles_limit(server):
    sts, request = (
        server.client("sts"),
        {"RoleArn": make_role(server, MaxSessionDuration=7200).arn, "RoleSessionName": "ab"},
    )
    assert 3000 < seconds_left(sts.assume_role(**request)) <= 3600
    assert 6600 < seconds_left(sts.assume_role(**request, DurationSeconds=7200)) <= 7200
    with refused("ValidationError", "MaxSessionDuration, 7200"):
        sts.assume_role(**request, DurationSeconds=7201)


@pytest.mark.parametrize(
    ("options", "code", "complaint"),
    [
        ({"RoleArn": f"arn:aws:iam::{ACCOUNT}:user/somebody"}, "ValidationError", "not a role's ARN"),
        ({"RoleSessionName": "a/b"}, "ValidationError", "RoleSessionName"),
        ({"DurationSeconds": 899}, "ValidationError", "DurationSeconds"),
        ({"Policy": "{"}, "MalformedPolicyDocument", None),
        ({"Policy": policy(allow("s3:*", Principal="*"))}, "MalformedPolicyDocument", "Principal"),
        ({"Policy": policy(*[allow("s3:*")] * 50)}, "ValidationError", "2048"),
        ({"PolicyArns": [{"arn": f"arn:aws:iam::{ACCOUNT}:policy/absent"}]}, "MalformedPolicyDocument", "absent"),
        ({"Tags": [{"Key": "a", "Value": "b"}]}, "InvalidAction", "Tags"),
        ({"SourceIdentity": "somebody"}, "InvalidAction", "SourceIdentity"),
        ({"SerialNumber": "123456789", "TokenCode": "123456"}, "InvalidAction", "SerialNumber"),
    ],
)
def test_a_bad_request_is_refused_by_name(server, options, code, complaint):
    request = {"RoleArn": make_role(server).arn, "RoleSessionName": "test"} | options
    with refused(code, complaint):
        server.client("sts", parameter_validation=False).assume_role(**request)


def test_a_session_token_carries_the_users_rights_and_gives_no_second_one(server, bucket):
    user = make_user(server, allow("s3:ListBucket"))
    reply = server.client("sts", keys=user.keys).get_session_token()
    assert 42_000 < seconds_left(reply) <= 43_200
    assert seconds_left(server.client("sts").get_session_token(DurationSeconds=7200)) <= 3600
    keys = keys_of(reply["Credentials"])
    assert identity_of(server, keys)["Arn"] == user.arn
    assert server.client("s3", keys=keys).list_objects_v2(Bucket=bucket)["KeyCount"] == 0
    with refused("AccessDenied"):
        server.client("s3", keys=keys).list_buckets()
    for session in [keys, assume(server, make_role(server, allow("*")), ROOT.keys)]:
        with refused("AccessDenied", "lasting key"):
            server.client("sts", keys=session).get_session_token()


def test_a_session_gets_bearer_tokens_that_keep_its_terms(server, lake):
    role = make_role(server, allow("s3tables:*"))
    keys = assume(server, role, ROOT.keys, DurationSeconds=900, Policy=policy(allow("s3tables:ListNamespaces")))
    first = ok(ask_for_token(server, keys))
    exchange = {"grant_type": "urn:ietf:params:oauth:grant-type:token-exchange", "subject_token": first["access_token"]}
    second = ok(request_token(server, exchange))
    assert 0 < second["expires_in"] <= first["expires_in"] <= 900
    rest = rest_as(server, lake, keys)
    for token in [first, second]:
        rest.headers = {"Authorization": f"Bearer {token['access_token']}"}
        assert ok(rest.get("namespaces"))["namespaces"] == [["shop"]]
        assert rest.post("namespaces", {"namespace": ["more"]}).status_code == 403
    assert ask_for_token(server, keys[:2]).status_code == 401


def test_sessions_outlive_a_restart_but_not_a_new_root_secret(tmp_path):
    with Server(tmp_path) as server:
        keys = assume(server, make_role(server), ROOT.keys)
    with Server(tmp_path) as server:
        assert identity_of(server, keys)["Account"] == ACCOUNT
    with Server(tmp_path, variables=ROOT_KEY_VARIABLES | {"FIRN_ROOT_SECRET_ACCESS_KEY": "with:colon"}) as server:
        ok(ask_for_token(server, (KEY_ID, "with:colon")))
        with refused("SignatureDoesNotMatch"):
            identity_of(server, keys)
    stored = b"".join(file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    assert not [secret for secret in [SECRET, *keys[1:]] if secret.encode() in stored]


def test_the_aws_cli_assumes_a_role(server):
    role = make_role(server)
    printed = server.run("aws", "sts", "assume-role", "--role-arn", role.arn, "--role-session-name", "cli").stdout
    assert identity_of(server, keys_of(json.loads(printed)["Credentials"]))["Arn"].endswith(f"{role.name}/cli")


@pytest.mark.parametrize("kind", ["user", "session"])
def test_the_commands_work_with_any_key(server, lake, tmp_path, kind):
    rights = [allow("s3tables:*", [lake, f"{lake}/*"]), allow(["athena:*", "glue:Get*"])]
    keys = make_user(server, *rights).keys if kind == "user" else assume(server, make_role(server, *rights), ROOT.keys)
    commands, options = Commands(server, lake), {"variables": variables_of(keys)}
    table = commands.name("t")
    (tmp_path / "rows.csv").write_text("id\n1\n2\n")
    commands.run("load", tmp_path / "rows.csv", table, "--create", **options)
    assert commands.ids("t", **options) == [1, 2]
    commands.run("check", table, **options)
    commands.run("maintain", table, **options)
    query = f'SELECT sum(id) * 1000 FROM "s3tablescatalog/{commands.bucket}".shop.t'
    assert "3000" in commands.run("sql", query, **options).stdout
    denied = commands.run("cat", table, status=1, variables=variables_of(make_user(server).keys))
    assert "is not authorized to perform" in denied.stderr
