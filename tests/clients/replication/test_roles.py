"""The job acts as the rule's role, and says what that lacks."""

import pytest

from support.access import allow, make_account, make_role, make_user, policy, set_rights, trust, unique
from support.replication import FAR, ON_REPLICA, ON_SOURCE, SERVICE, Site, peer_variables, replicator, rule
from support.server import ACCOUNT, Server


def needs(source, destination):
    return [
        *((action, f"{source}/table/*") for action in ON_SOURCE),
        ("ListTables", source),
        ("CreateNamespace", destination),
        ("CreateTable", destination),
        *((action, f"{destination}/table/*") for action in ON_REPLICA),
    ]


def allowing(rights, **more):
    return [allow(f"s3tables:{action}", resource, **more) for action, resource in rights]


@pytest.mark.parametrize("where", ["here", "peer"])
def test_each_missing_permission_is_named_and_mending_it_is_enough(request, where):
    pair = request.getfixturevalue("pair") if where == "peer" else None
    source, standby = (pair.near, pair.far) if pair else map(request.getfixturevalue, ("tokyo", "osaka"))
    source.create()
    rights, role, token = needs(source.arn, standby.arn), replicator(source.server), {}
    for missing in rights:
        set_rights(source.server, role, *allowing(right for right in rights if right != missing))
        wanted = rule(role.arn, standby.arn)
        reply = source.s3tables.put_table_bucket_replication(**source.bucket, **token, configuration=wanted)
        token = {"versionToken": reply["versionToken"]}
        source.failure(f"{role.name}.* s3tables:{missing[0]} on resource: {missing[1].removesuffix('*')}")
    assert standby.s3tables.list_tables(**standby.bucket)["tables"] == []
    set_rights(source.server, role, *allowing(rights))
    source.replicated()

    set_rights(source.server, role, *allowing(rights[1:]))
    source.insert(1)
    source.failure("s3tables:GetTable ")
    assert standby.ids() == []


def test_a_missing_role_and_missing_trust_are_named(server, tokyo, osaka):
    tokyo.create()
    name = unique("later")
    wanted = rule(f"arn:aws:iam::{ACCOUNT}:role/{name}", osaka.arn)
    tokyo.s3tables.put_table_bucket_replication(**tokyo.bucket, configuration=wanted)
    tokyo.failure(f"{name} does not exist")
    make_role(server, allow("s3tables:*"), name=name)
    tokyo.failure(f"trust policy .* {SERVICE}")
    only_here = trust({"Service": SERVICE}, Condition={"ArnEquals": {"aws:SourceArn": tokyo.arn}})
    server.iam().update_assume_role_policy(RoleName=name, PolicyDocument=policy(only_here))
    tokyo.replicated()


def test_another_account_must_let_the_role_in(server, tokyo):
    theirs = server.client("s3tables", FAR, make_account(server).keys)
    arn = theirs.create_table_bucket(name="standby")["arn"]
    tokyo.create()
    role = replicator(server)
    tokyo.s3tables.put_table_bucket_replication(**tokyo.bucket, configuration=rule(role.arn, arn))
    tokyo.failure("s3tables:CreateTable")
    rights = [right for right in needs(tokyo.arn, arn) if right[1].startswith(arn)]
    theirs.put_table_bucket_policy(
        tableBucketARN=arn, resourcePolicy=policy(*allowing(rights, Principal={"AWS": role.arn}))
    )
    [status] = tokyo.replicated()
    assert theirs.get_table(tableArn=status["destinationTableArn"])["ownerAccountId"] == arn.split(":")[4]


def test_a_peer_checks_the_key_against_its_own_policies(tmp_path, own_server):
    user, standby = make_user(own_server, allow("s3tables:*")), Site(own_server, FAR, namespace=False)
    (tmp_path / "near").mkdir()
    with Server(tmp_path / "near", "--peer", f"{FAR}={own_server.url}", variables=peer_variables(user.keys)) as near:
        source = Site(near)
        source.create()
        source.replicate(standby)
        source.failure(f"the server of {FAR}: .*{user.name}.* firn:ReceiveReplication")
        admission = allow("firn:ReceiveReplication", standby.arn)
        set_rights(own_server, user, admission)
        source.failure("s3tables:CreateTable")
        set_rights(own_server, user, admission, *allowing(needs(source.arn, standby.arn)))
        source.replicated()

        # The key is not lent to the source's other accounts.
        stranger = make_account(near)
        s3tables = near.client("s3tables", keys=stranger.keys)
        bucket = {"tableBucketARN": s3tables.create_table_bucket(name="theirs")["arn"]}
        s3tables.create_namespace(**bucket, namespace=["shop"])
        s3tables.create_table(**bucket, namespace="shop", name="orders", format="ICEBERG")
        s3tables.put_table_bucket_replication(
            **bucket, configuration=rule(replicator(near, root=stranger).arn, standby.arn)
        )
        source.s3tables, source.bucket = s3tables, bucket
        source.failure("must be in the role's account")
