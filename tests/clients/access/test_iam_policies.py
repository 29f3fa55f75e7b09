"""Inline and managed policies: how they are kept, and that each way of giving one takes effect at once."""

import json
from urllib.parse import quote

import pytest
from botocore.exceptions import ClientError

from support.access import allow, deny, make_account, make_role, make_user, policy, unique
from support.checks import refused

LISTING = policy(allow("s3tables:ListTableBuckets"))
OTHER = policy(allow("s3:GetObject", f"arn:aws:s3:::files/{quote('a b')}+<é>&"))
AWS = "arn:aws:iam::aws:policy/"


@pytest.fixture
def iam(server):
    return server.iam()


@pytest.fixture
def user(server):
    return make_user(server)


@pytest.fixture
def may_list(server, user):
    client = server.client("s3tables", keys=user.keys)

    def probe():
        try:
            return "tableBuckets" in client.list_table_buckets(maxBuckets=1)
        except ClientError as error:
            if error.response["Error"]["Code"] != "AccessDeniedException":
                raise
            return False

    return probe


def make_policy(iam, document=LISTING, **options):
    return iam.create_policy(PolicyName=unique("policy"), PolicyDocument=document, **options)["Policy"]["Arn"]


def make_holder(server, kind):
    if kind == "group":
        return {"GroupName": server.iam().create_group(GroupName=unique("group"))["Group"]["GroupName"]}
    return {"UserName": make_user(server).name} if kind == "user" else {"RoleName": make_role(server).name}


def of_size(characters):
    """A policy with that many characters beside its white space."""
    bare = len(policy(allow("s3:GetObject", "arn:aws:s3:::")).replace(" ", ""))
    return policy(allow("s3:GetObject", "arn:aws:s3:::" + "x" * (characters - bare))) + "\n" * 100


@pytest.mark.parametrize(("kind", "room"), [("user", 2048), ("group", 5120), ("role", 10_240)])
def test_inline_policies_come_back_as_put_and_share_a_quota(server, iam, kind, room):
    holder = make_holder(server, kind)
    put, get, delete = (getattr(iam, f"{verb}_{kind}_policy") for verb in ("put", "get", "delete"))
    put(**holder, PolicyName="b", PolicyDocument=of_size(room))
    with refused("LimitExceeded", str(room)):
        put(**holder, PolicyName="a", PolicyDocument=LISTING)
    put(**holder, PolicyName="b", PolicyDocument=OTHER)
    put(**holder, PolicyName="a", PolicyDocument=LISTING)
    with refused("MalformedPolicyDocument"):
        put(**holder, PolicyName="b", PolicyDocument="{")
    assert get(**holder, PolicyName="b")["PolicyDocument"] == json.loads(OTHER)
    assert getattr(iam, f"list_{kind}_policies")(**holder)["PolicyNames"] == ["a", "b"]
    delete(**holder, PolicyName="b")
    for absent in (get, delete):
        with refused("NoSuchEntity"):
            absent(**holder, PolicyName="b")


def test_a_groups_policies_reach_its_members_while_they_are_such(server, iam, user, may_list):
    group, arn = make_holder(server, "group"), make_policy(iam)
    iam.attach_group_policy(**group, PolicyArn=arn)
    assert not may_list()
    iam.add_user_to_group(**group, UserName=user.name)
    assert may_list()
    iam.put_group_policy(**group, PolicyName="no", PolicyDocument=policy(deny("s3tables:*")))
    assert not may_list()
    iam.delete_group_policy(**group, PolicyName="no")
    assert may_list()
    iam.remove_user_from_group(**group, UserName=user.name)
    assert not may_list()


def test_only_the_default_version_counts(iam, user, may_list):
    arn = {"PolicyArn": make_policy(iam)}
    iam.attach_user_policy(UserName=user.name, **arn)
    iam.create_policy_version(**arn, PolicyDocument=OTHER)
    assert may_list()
    iam.set_default_policy_version(**arn, VersionId="v2")
    assert not may_list()
    iam.create_policy_version(**arn, PolicyDocument=LISTING, SetAsDefault=True)
    assert may_list()
    iam.detach_user_policy(UserName=user.name, **arn)
    assert not may_list()


def test_there_are_five_versions_whose_numbers_never_return(iam):
    arn = {"PolicyArn": make_policy(iam, OTHER)}
    for _ in range(4):
        iam.create_policy_version(**arn, PolicyDocument=LISTING)
    with refused("LimitExceeded"):
        iam.create_policy_version(**arn, PolicyDocument=LISTING)
    iam.delete_policy_version(**arn, VersionId="v5")
    assert iam.create_policy_version(**arn, PolicyDocument=LISTING)["PolicyVersion"]["VersionId"] == "v6"
    pages = iam.get_paginator("list_policy_versions").paginate(**arn, PaginationConfig={"PageSize": 2})
    *others, default = pages.build_full_result()["Versions"]
    assert [version["VersionId"] for version in others] == ["v6", "v4", "v3", "v2"]
    assert iam.get_policy_version(**arn, VersionId="v1")["PolicyVersion"] == default | {"Document": json.loads(OTHER)}
    with refused("DeleteConflict"):
        iam.delete_policy_version(**arn, VersionId="v1")
    for version in others:
        with refused("DeleteConflict"):
            iam.delete_policy(**arn)
        iam.delete_policy_version(**arn, VersionId=version["VersionId"])
    iam.delete_policy(**arn)
    with refused("NoSuchEntity"):
        iam.get_policy(**arn)


def test_a_policy_knows_its_holders_and_stays_while_it_has_any(server, iam):
    path = f"/{unique('team')}/"
    arn = make_policy(iam, Path=path, Description="why", Tags=[{"Key": "a", "Value": "b"}])
    spare = make_policy(iam, Path=path)
    for kind in ("user", "group", "role"):
        holder = make_holder(server, kind)
        getattr(iam, f"attach_{kind}_policy")(**holder, PolicyArn=arn)
        (attached,) = getattr(iam, f"list_attached_{kind}_policies")(**holder)["AttachedPolicies"]
        assert attached["PolicyArn"] == arn
    found = iam.get_policy(PolicyArn=arn)["Policy"]
    assert (found["AttachmentCount"], found["Description"], found["Tags"]) == (3, "why", [{"Key": "a", "Value": "b"}])
    pages = iam.get_paginator("list_entities_for_policy").paginate(PolicyArn=arn, PaginationConfig={"PageSize": 1})
    holders = pages.build_full_result()
    assert [len(holders[f"Policy{kind}"]) for kind in ("Users", "Groups", "Roles")] == [1, 1, 1]
    assert iam.list_entities_for_policy(PolicyArn=arn, EntityFilter="Role")["PolicyUsers"] == []
    assert {each["Arn"] for each in iam.list_policies(PathPrefix=path)["Policies"]} == {arn, spare}
    assert [each["Arn"] for each in iam.list_policies(PathPrefix=path, OnlyAttached=True)["Policies"]] == [arn]
    with refused("DeleteConflict", "detach"):
        iam.delete_policy(PolicyArn=arn)


def test_managed_policies_have_quotas(server, iam):
    with refused("LimitExceeded", "6144"):
        make_policy(iam, of_size(6145))
    group = make_holder(server, "group")
    for _ in range(10):
        iam.attach_group_policy(**group, PolicyArn=make_policy(iam, of_size(6144)))
    with refused("LimitExceeded"):
        iam.attach_group_policy(**group, PolicyArn=make_policy(iam))


def test_aws_policies_are_valid_attachable_and_fixed(iam, user, may_list):
    listed = iam.list_policies(Scope="AWS")["Policies"]
    assert f"{AWS}AdministratorAccess" in [each["Arn"] for each in listed]
    for each in listed:
        version = iam.get_policy_version(PolicyArn=each["Arn"], VersionId=each["DefaultVersionId"])
        make_policy(iam, json.dumps(version["PolicyVersion"]["Document"]))
    arn = f"{AWS}AmazonS3TablesReadOnlyAccess"
    iam.attach_user_policy(UserName=user.name, PolicyArn=arn)
    assert may_list()
    with refused("AccessDenied", "cannot be changed"):
        iam.create_policy_version(PolicyArn=arn, PolicyDocument=OTHER)
    with refused("NoSuchEntity"):
        iam.attach_user_policy(UserName=user.name, PolicyArn=f"{AWS}AmazonEC2FullAccess")


def test_another_accounts_policies_and_attachments_are_out_of_reach(server, iam, user):
    other = make_account(server)
    theirs, arn, shared = server.iam(other.keys), make_policy(iam), f"{AWS}AmazonS3FullAccess"
    with refused("AccessDenied"):
        theirs.get_policy(PolicyArn=arn)
    with refused("NoSuchEntity"):
        theirs.attach_user_policy(UserName=make_user(server, root=other).name, PolicyArn=arn)
    iam.attach_user_policy(UserName=user.name, PolicyArn=shared)
    assert theirs.get_policy(PolicyArn=shared)["Policy"]["AttachmentCount"] == 0
    assert theirs.list_entities_for_policy(PolicyArn=shared)["PolicyUsers"] == []


def test_a_condition_limits_what_may_be_attached(server, iam, user):
    arn = make_policy(iam)
    admin = make_user(server, allow("iam:AttachUserPolicy", Condition={"ArnEquals": {"iam:PolicyARN": arn}}))
    server.iam(admin.keys).attach_user_policy(UserName=user.name, PolicyArn=arn)
    with refused("AccessDenied"):
        server.iam(admin.keys).attach_user_policy(UserName=admin.name, PolicyArn=f"{AWS}AdministratorAccess")
