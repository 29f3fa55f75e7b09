"""Users, groups and roles: their shapes, names, tags and pages, and who may manage them."""

import json
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import pytest
from botocore.exceptions import ClientError

from support.access import ROOT, allow, assume, make_account, make_role, make_user, policy, trust, unique
from support.checks import refused
from support.server import ACCOUNT
from support.wire import Request

TRUST = policy(trust(ROOT.arn))
KINDS = {"User": {}, "Group": {}, "Role": {"AssumeRolePolicyDocument": TRUST}}


@pytest.fixture
def iam(server):
    return server.iam()


def call(iam, verb, kind, name, **options):
    required = KINDS[kind] if verb == "create" else {}
    return getattr(iam, f"{verb}_{kind.lower()}")(**{f"{kind}Name": name}, **required, **options)


def tags(**pairs):
    return [{"Key": key, "Value": value} for key, value in pairs.items()]


@pytest.mark.parametrize("kind", KINDS)
def test_an_entity_is_made_found_in_any_case_and_deleted(iam, kind):
    name = unique("Ann+=,.@_")
    made = call(iam, "create", kind, name, Path="/a/<&>:/")[kind]
    assert made["Arn"] == f"arn:aws:iam::{ACCOUNT}:{kind.lower()}/a/<&>:/{name}"
    assert made[f"{kind}Id"][:4] == {"User": "AIDA", "Group": "AGPA", "Role": "AROA"}[kind]
    assert call(iam, "get", kind, name.upper())[kind] == made
    with refused("EntityAlreadyExists"):
        call(iam, "create", kind, name.lower())
    call(iam, "delete", kind, name)
    with refused("NoSuchEntity", "cannot be found"):
        call(iam, "get", kind, name)
    assert call(iam, "create", kind, name)[kind][f"{kind}Id"] != made[f"{kind}Id"]


@pytest.mark.parametrize("kind", KINDS)
def test_pages_follow_a_path_and_outlast_a_deletion(iam, kind):
    path, names = f"/{unique('team')}/", [unique(letter) for letter in "aBcDe"]
    for name in reversed(names):
        call(iam, "create", kind, name, Path=path)
    page = getattr(iam, f"list_{kind.lower()}s")
    first = page(PathPrefix=path, MaxItems=2)
    call(iam, "delete", kind, names[1])
    rest = page(PathPrefix=path, MaxItems=3, Marker=first["Marker"])
    assert [entity[f"{kind}Name"] for entity in first[f"{kind}s"] + rest[f"{kind}s"]] == names
    assert (first["IsTruncated"], rest["IsTruncated"], "Marker" in rest) == (True, False, False)


@pytest.mark.parametrize(
    "bad", [{"UserName": "a/b"}, {"UserName": "é"}, {"UserName": "x" * 65}, {"Path": "a/"}, {"Path": "/a b/"}]
)
def test_a_bad_name_or_path_is_refused(iam, bad):
    with refused("ValidationError", "is not a"):
        iam.create_user(**{"UserName": unique("user")} | bad)


def test_of_racing_creations_one_wins(iam):
    name = unique("user")

    def attempt(_):
        try:
            return iam.create_user(UserName=name) and "made"
        except ClientError as error:
            return error.response["Error"]["Code"]

    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(attempt, range(6))) == ["EntityAlreadyExists"] * 5 + ["made"]


def test_a_role_keeps_what_an_update_leaves_out(server, iam):
    role, user = make_role(server, Description="a <b> & c", MaxSessionDuration=7200), make_user(server)
    iam.update_role(RoleName=role.name, MaxSessionDuration=9000)
    iam.update_assume_role_policy(RoleName=role.name, PolicyDocument=policy(trust(user.arn)))
    found = iam.get_role(RoleName=role.name)["Role"]
    assert (found["Description"], found["MaxSessionDuration"]) == ("a <b> & c", 9000)
    assert found["AssumeRolePolicyDocument"] == json.loads(policy(trust(user.arn)))
    assert iam.update_role_description(RoleName=role.name, Description="new")["Role"] == found | {"Description": "new"}


@pytest.mark.parametrize("statement", [trust(f"arn:aws:iam::{ACCOUNT}:user/nobody"), allow("sts:AssumeRole")])
def test_a_bad_trust_policy_leaves_no_role(iam, statement):
    name = unique("role")
    with refused("MalformedPolicyDocument"):
        iam.create_role(RoleName=name, AssumeRolePolicyDocument=policy(statement))
    with refused("NoSuchEntity"):
        iam.get_role(RoleName=name)


def test_a_user_is_deleted_only_once_nothing_hangs_on_it(server, iam):
    user, group = make_user(server, allow("s3:*")), iam.create_group(GroupName=unique("group"))["Group"]["GroupName"]
    name, managed = {"UserName": user.name}, {"PolicyArn": "arn:aws:iam::aws:policy/IAMReadOnlyAccess"}
    iam.add_user_to_group(GroupName=group, **name)
    iam.attach_user_policy(**name, **managed)
    assert [member["Arn"] for member in iam.get_group(GroupName=group)["Users"]] == [user.arn]
    assert [found["GroupName"] for found in iam.list_groups_for_user(**name)["Groups"]] == [group]
    with refused("DeleteConflict", "remove its users"):
        iam.delete_group(GroupName=group)
    for remedy, undo in {
        "access keys": lambda: iam.delete_access_key(AccessKeyId=user.keys[0], **name),
        "inline policies": lambda: iam.delete_user_policy(PolicyName="own", **name),
        "detach": lambda: iam.detach_user_policy(**name, **managed),
        "groups": lambda: iam.remove_user_from_group(GroupName=group, **name),
    }.items():
        with refused("DeleteConflict", remedy):
            iam.delete_user(**name)
        undo()
    iam.delete_user(**name)
    iam.delete_group(GroupName=group)


def test_a_user_can_be_in_ten_groups(server, iam):
    user = make_user(server)
    *groups, extra = [iam.create_group(GroupName=unique("group"))["Group"]["GroupName"] for _ in range(11)]
    for group in groups * 2:
        iam.add_user_to_group(GroupName=group, UserName=user.name)
    with refused("LimitExceeded"):
        iam.add_user_to_group(GroupName=extra, UserName=user.name)
    assert iam.get_group(GroupName=extra)["Users"] == []


def test_a_renamed_user_keeps_its_keys_and_rights(server, iam):
    user, name = make_user(server, allow("iam:GetUser")), unique("renamed")
    before = server.iam(user.keys).get_user()["User"]
    with refused("EntityAlreadyExists"):
        iam.update_user(UserName=user.name, NewUserName=make_user(server).name)
    iam.update_user(UserName=user.name, NewUserName=name, NewPath="/moved/")
    after = server.iam(user.keys).get_user()["User"]
    assert (after["UserId"], after["Arn"]) == (before["UserId"], f"arn:aws:iam::{ACCOUNT}:user/moved/{name}")


def test_rights_follow_the_stored_path_and_a_rename_needs_both_names(server):
    own = server.iam(make_user(server, allow("iam:*", f"arn:aws:iam::{ACCOUNT}:user/team/*")).keys)
    name = own.create_user(UserName=unique("user"), Path="/team/")["User"]["UserName"]
    own.update_user(UserName=name.upper(), NewPath="/team/sub/")
    with refused("AccessDenied", f"iam:UpdateUser on resource: arn:aws:iam::{ACCOUNT}:user/admins/{name}"):
        own.update_user(UserName=name, NewPath="/admins/")
    for other in (make_user(server).name, "nobody"):
        with refused("AccessDenied"):
            own.create_access_key(UserName=other)


def test_tags_are_replaced_in_any_case_paged_and_bounded(server, iam):
    name = {"UserName": make_user(server, Tags=tags(Team="a", zone="é ü")).name}
    iam.tag_user(**name, Tags=tags(team="b", empty=""))
    iam.untag_user(**name, TagKeys=["ZONE", "absent"])
    pages = iam.get_paginator("list_user_tags").paginate(**name, PaginationConfig={"PageSize": 1})
    assert pages.build_full_result()["Tags"] == tags(empty="", team="b")
    for code, bad in [
        ("InvalidInput", tags(a="1", A="2")),
        ("ValidationError", tags(**{"aws:mine": "1"})),
        ("ValidationError", tags(a="<")),
        ("LimitExceeded", tags(**{f"k{n}": "" for n in range(49)})),
    ]:
        with refused(code):
            iam.tag_user(**name, Tags=bad)
    assert iam.get_user(**name)["User"]["Tags"] == tags(empty="", team="b")


def test_conditions_see_the_tags_of_the_request_and_of_the_entity(server):
    def blue(key):
        return {"Condition": {"StringEquals": {f"{key}/team": "blue"}}}

    creating = allow(["iam:CreateUser", "iam:TagUser"], **blue("aws:RequestTag"))
    own = server.iam(make_user(server, creating, allow("iam:GetUser", **blue("iam:ResourceTag"))).keys)
    made = own.create_user(UserName=unique("user"), Tags=tags(team="blue"))["User"]
    assert own.get_user(UserName=made["UserName"])["User"] == made
    with refused("AccessDenied"):
        own.create_user(UserName=unique("user"), Tags=tags(team="red"))
    with refused("AccessDenied"):
        own.get_user(UserName=make_user(server, Tags=tags(team="red")).name)
    with refused("AccessDenied", "iam:TagUser"):
        server.iam(make_user(server, allow("iam:CreateUser")).keys).create_user(UserName="x", Tags=tags(team="blue"))


def test_without_a_name_the_caller_is_meant(server, iam):
    assert iam.get_user()["User"]["Arn"] == ROOT.arn
    session = assume(server, make_role(server, allow("iam:*")), make_user(server, allow("sts:AssumeRole")).keys)
    with refused("ValidationError", "UserName"):
        server.iam(session).create_access_key()


def test_accounts_have_their_own_names(server, iam):
    user, other = make_user(server), make_account(server)
    assert server.iam(other.keys).list_users()["Users"] == []
    with refused("NoSuchEntity"):
        server.iam(other.keys).get_user(UserName=user.name)
    assert make_user(server, root=other, name=user.name).arn == f"arn:aws:iam::{other.account}:user/{user.name}"


def test_what_is_not_honoured_is_refused_by_name(iam):
    with refused("InvalidAction", "PermissionsBoundary"):
        iam.create_user(UserName=unique("user"), PermissionsBoundary="arn:aws:iam::aws:policy/AmazonS3FullAccess")
    with refused("InvalidAction", "CreateLoginProfile"):
        iam.create_login_profile(UserName="ann", Password="unused")


@pytest.mark.parametrize(
    ("form", "code", "cause"),
    [
        ("Action=CreateUser", "ValidationError", "UserName is required"),
        ("Action=GetUser&UserName=", "ValidationError", "is not a name"),
        ("Action=GetUser&UserName=a&UserName=b", "MalformedQueryString", "twice"),
        ("Action=GetUser&UserName=%00", "MalformedQueryString", "control character"),
        ("Action=GetUser&%FF=1", "MalformedQueryString", "UTF-8"),
        ("Action=GetUser&UserName=%zz", "MalformedQueryString", ""),
        ("Action=%3Cb%3E", "InvalidAction", "<b>"),
        ("Action=ListUsers&MaxItems=0", "ValidationError", "MaxItems"),
        ("Action=ListUsers&Marker=!", "ValidationError", "Marker"),
        ("Action=GetPolicy&PolicyArn=arn:aws:iam::aws:user/someone", "ValidationError", "policy's ARN"),
        ("Action=TagUser&UserName=a&Tags.member.2.Key=k&Tags.member.2.Value=v", "ValidationError", "list"),
        ("Action=TagUser&UserName=a&Tags.member.99999999999.Key=k", "ValidationError", "list"),
        ("Action=TagUser&UserName=a&Tags.member.1.Key=k", "ValidationError", "Tags.member.1.Value is required"),
        pytest.param("Action=ListUsers" + "&a=" * 10_000, "ValidationError", "10000 parameters", id="many"),
    ],
)
def test_a_bad_form_is_refused_with_its_cause(server, form, code, cause):
    reply = Request(server, "POST", "/", form.encode(), service="iam").send()
    error = ElementTree.fromstring(reply.body).find("{*}Error")
    assert (reply.status, error.findtext("{*}Code")) == (400, code)
    assert cause in error.findtext("{*}Message")
