"""Policies on table buckets, tables, ordinary buckets and Glue's catalog."""

import json
import string
from dataclasses import dataclass
from functools import partial

import pyarrow as pa
import pytest
from botocore.exceptions import ClientError

from support.access import ROOT, allow, assume, catalog_as, deny, make_account, make_role, make_user, policy, unique
from support.checks import refused
from support.server import ACCOUNT, REGION

DENIALS = {"AccessDenied", "AccessDeniedException", "ForbiddenException"}
KINDS = ["table bucket", "table", "bucket", "catalog"]
REGIONS = (f"xx-policy{letter}-1" for letter in string.ascii_lowercase)


@dataclass
class Holder:
    """Something with a policy. `use(keys)` needs `action` on `resource`."""

    put: object
    get: object
    delete: object
    use: object
    action: str
    resource: str
    malformed: str = "BadRequestException"
    absent: str = "NotFoundException"

    def statement(self, make, principal, **more):
        return make(self.action, self.resource, Principal={"AWS": principal}, **more)

    def admits(self, keys):
        try:
            self.use(keys)
        except ClientError as error:
            if error.response["Error"]["Code"] not in DENIALS or self.action not in error.response["Error"]["Message"]:
                raise
            return False
        return True


def table_bucket(server, lake):
    client, name = server.client("s3tables"), {"tableBucketARN": lake}
    return Holder(
        lambda text: client.put_table_bucket_policy(**name, resourcePolicy=text),
        lambda: client.get_table_bucket_policy(**name)["resourcePolicy"],
        partial(client.delete_table_bucket_policy, **name),
        lambda keys: server.client("s3tables", keys=keys).list_tables(**name),
        "s3tables:ListTables",
        lake,
    )


def table(server, lake):
    client, name = server.client("s3tables"), {"tableBucketARN": lake, "namespace": "shop", "name": "orders"}
    return Holder(
        lambda text: client.put_table_policy(**name, resourcePolicy=text),
        lambda: client.get_table_policy(**name)["resourcePolicy"],
        partial(client.delete_table_policy, **name),
        lambda keys: server.client("s3tables", keys=keys).get_table(**name),
        "s3tables:GetTable",
        client.create_table(**name, format="ICEBERG")["tableARN"],
    )


def ordinary_bucket(server, bucket):
    client = server.client("s3")
    client.put_object(Bucket=bucket, Key="a", Body=b"a")
    return Holder(
        lambda text: client.put_bucket_policy(Bucket=bucket, Policy=text),
        lambda: client.get_bucket_policy(Bucket=bucket)["Policy"],
        partial(client.delete_bucket_policy, Bucket=bucket),
        lambda keys: server.client("s3", keys=keys).get_object(Bucket=bucket, Key="a", ExpectedBucketOwner=ACCOUNT),
        "s3:GetObject",
        f"arn:aws:s3:::{bucket}/*",
        "MalformedPolicy",
        "NoSuchBucketPolicy",
    )


def glue_catalog(server):
    # A region has one such policy, so each test takes a region of its own.
    region = next(REGIONS)
    client = server.client("glue", region)
    client.create_database(DatabaseInput={"Name": "shop"})
    return Holder(
        lambda text: client.put_resource_policy(PolicyInJson=text),
        lambda: client.get_resource_policy()["PolicyInJson"],
        client.delete_resource_policy,
        lambda keys: server.client("glue", region, keys).get_database(CatalogId=ACCOUNT, Name="shop"),
        "glue:GetDatabase",
        f"arn:aws:glue:{region}:{ACCOUNT}:*",
        "InvalidInputException",
        "EntityNotFoundException",
    )


@pytest.fixture(params=KINDS)
def holder(request, server):
    if request.param == "catalog":
        return glue_catalog(server)
    if request.param == "bucket":
        return ordinary_bucket(server, request.getfixturevalue("bucket"))
    return (table if request.param == "table" else table_bucket)(server, request.getfixturevalue("lake"))


@pytest.fixture(scope="module")
def stranger(server):
    return make_account(server)


def test_a_policy_is_kept_as_written_and_holds_from_the_next_request(server, holder):
    user = make_user(server)
    with refused(holder.absent):
        holder.get()
    assert not holder.admits(user.keys)
    text = json.dumps(json.loads(policy(holder.statement(allow, user.arn))), indent=3)
    holder.put(text)
    assert holder.get() == text
    assert holder.admits(user.keys)
    holder.put(policy(holder.statement(allow, ACCOUNT)))
    assert not holder.admits(user.keys)
    holder.put(text)
    holder.delete()
    assert not holder.admits(user.keys)
    with refused(holder.absent):
        holder.get()


def test_a_deny_binds_the_root_too_but_never_locks_it_out(server, holder):
    admin = make_user(server, allow("*"))
    holder.put(policy(deny(holder.action.split(":")[0] + ":*", Principal="*")))
    assert not holder.admits(admin.keys)
    assert not holder.admits(ROOT.keys)
    holder.put(holder.get())
    holder.delete()
    assert holder.admits(admin.keys)


def test_across_accounts_both_sides_must_allow(server, holder, stranger):
    able, unable = make_user(server, allow("*"), root=stranger), make_user(server, root=stranger)

    def admitted():
        return [holder.admits(principal.keys) for principal in (stranger, able, unable)]

    assert admitted() == [False, False, False]
    holder.put(policy(holder.statement(allow, stranger.account)))
    assert admitted() == [True, True, False]
    holder.put(policy(holder.statement(allow, [able.arn, unable.arn])))
    assert admitted() == [False, True, False]


def test_bad_policies_are_refused_and_the_old_one_stays(holder):
    old = policy(holder.statement(allow, ACCOUNT))
    holder.put(old)
    for statement, cause in [
        (holder.statement(allow, "*"), "public"),
        (holder.statement(allow, f"arn:aws:iam::{ACCOUNT}:user/nobody"), "user/nobody"),
        (holder.statement(allow, f"arn:aws:iam::{ACCOUNT}:user/*"), "wildcard"),
        (holder.statement(allow, f"arn:aws:iam::{ACCOUNT}:group/all"), "group/all"),
        (holder.statement(deny, ACCOUNT) | {"Action": "athena:*"}, "invalid action"),
        (holder.statement(deny, ACCOUNT) | {"Resource": "arn:aws:s3:::elsewhere/*"}, "invalid resource"),
        (allow(holder.action), "Principal"),
        (allow(holder.action, NotPrincipal={"AWS": ACCOUNT}), "NotPrincipal"),
        (allow(holder.action, Principal={"CanonicalUser": "79a5"}), "CanonicalUser"),
        (deny(holder.action, Principal={"Service": "maintenance.s3tables.amazonaws.com"}), "maintenance"),
    ]:
        with refused(holder.malformed, cause):
            holder.put(policy(statement))
    with pytest.raises(ClientError, match="20480"):
        holder.put(old + " " * 20480)
    assert holder.get() == old


@pytest.mark.parametrize(
    ("operator", "key", "value", "public"),
    [
        ("StringEquals", "aws:PrincipalAccount", ACCOUNT, False),
        ("ArnLike", "aws:PrincipalArn", f"arn:aws:iam::{ACCOUNT}:role/*", False),
        ("IpAddress", "aws:SourceIp", "192.0.2.0/24", False),
        ("StringLike", "aws:PrincipalAccount", [ACCOUNT, "1*"], True),
        ("StringEquals", "aws:PrincipalAccount", "${aws:PrincipalAccount}", True),
        ("StringNotEquals", "aws:PrincipalAccount", ACCOUNT, True),
        ("StringEqualsIfExists", "aws:SourceAccount", ACCOUNT, True),
        ("ForAllValues:StringEquals", "aws:SourceAccount", ACCOUNT, True),
        ("ArnLike", "aws:PrincipalArn", "arn:aws:iam::*:role/reader", True),
        ("IpAddress", "aws:SourceIp", "0.0.0.0/1", True),
        ("StringEquals", "aws:username", "ann", True),
        ("Bool", "aws:SecureTransport", "true", True),
    ],
)
def test_which_conditions_keep_a_policy_from_being_public(server, lake, operator, key, value, public):
    holder = table_bucket(server, lake)
    text = policy(holder.statement(allow, "*", Condition={operator: {key: value}}))
    if public:
        with refused("BadRequestException", "public"):
            holder.put(text)
    else:
        holder.put(text)
        assert holder.get() == text


def test_a_policy_follows_a_renamed_user_and_never_passes_to_a_namesake(server, bucket):
    holder, iam, user = ordinary_bucket(server, bucket), server.client("iam"), make_user(server)
    holder.put(policy(holder.statement(allow, user.arn)))
    renamed = unique("renamed")
    iam.update_user(UserName=user.name, NewUserName=renamed)
    assert holder.admits(user.keys)
    assert holder.get() == policy(holder.statement(allow, user.arn.replace(user.name, renamed)))
    assert not holder.admits(make_user(server, name=user.name).keys)

    user_id = iam.get_user(UserName=renamed)["User"]["UserId"]
    iam.delete_access_key(UserName=renamed, AccessKeyId=user.keys[0])
    iam.delete_user(UserName=renamed)
    assert not holder.admits(make_user(server, name=renamed).keys)
    assert holder.get() == policy(holder.statement(allow, user_id))


def test_a_session_policy_narrows_a_grant_to_the_role_but_not_one_to_the_session(server, bucket):
    holder, role, user = ordinary_bucket(server, bucket), make_role(server), make_user(server, allow("sts:AssumeRole"))
    whole, narrowed = (assume(server, role, user.keys, **more) for more in ({}, {"Policy": policy(allow("glue:*"))}))
    holder.put(policy(holder.statement(allow, role.arn)))
    assert holder.admits(whole)
    assert not holder.admits(narrowed)
    holder.put(policy(holder.statement(allow, f"arn:aws:sts::{ACCOUNT}:assumed-role/{role.name}/test")))
    assert holder.admits(narrowed)
    assert not holder.admits(assume(server, role, user.keys, RoleSessionName="another"))
    assert not holder.admits(assume(server, role, user.keys, Policy=policy(deny("s3:*"))))


def test_a_policy_goes_with_its_holder(server, s3, s3tables, lake, bucket):
    user, holders = (
        make_user(server),
        [table(server, lake), table_bucket(server, lake), ordinary_bucket(server, bucket)],
    )
    for holder in holders:
        holder.put(policy(holder.statement(allow, user.arn)))
        assert holder.admits(user.keys)
    s3tables.delete_table(tableBucketARN=lake, namespace="shop", name="orders")
    s3tables.delete_namespace(tableBucketARN=lake, namespace="shop")
    s3tables.delete_table_bucket(tableBucketARN=lake)
    s3.delete_object(Bucket=bucket, Key="a")
    s3.delete_bucket(Bucket=bucket)
    for holder in holders:
        with pytest.raises(ClientError, match="does not exist"):
            holder.put(policy(holder.statement(allow, user.arn)))

    s3tables.create_table_bucket(name=lake.split("/")[1])
    s3tables.create_namespace(tableBucketARN=lake, namespace=["shop"])
    s3.create_bucket(Bucket=bucket)
    for holder in table(server, lake), table_bucket(server, lake), ordinary_bucket(server, bucket):
        assert not holder.admits(user.keys)


def test_policies_outlast_a_restart(own_server):
    own_server.client("s3").create_bucket(Bucket="files")
    holder, user = ordinary_bucket(own_server, "files"), make_user(own_server)
    holder.put(policy(holder.statement(allow, user.arn)))
    own_server.stop()
    own_server.start()
    assert holder.admits(user.keys)


def test_another_account_reads_a_shared_table_through_its_renaming(server, s3tables, lake, catalog, stranger):
    rows = pa.table({"id": [1, 2]})
    for name in "shared", "private":
        catalog.create_table(f"shop.{name}", rows.schema).append(rows)
    name, to = {"tableBucketARN": lake, "namespace": "shop", "name": "shared"}, {"AWS": stranger.account}
    reading = allow(["s3tables:GetTableMetadataLocation", "s3tables:GetTableData"], f"{lake}/table/*", Principal=to)
    s3tables.put_table_policy(**name, resourcePolicy=policy(reading))
    entering = allow("s3tables:GetTableBucket", lake, Principal=to)
    s3tables.put_table_bucket_policy(tableBucketARN=lake, resourcePolicy=policy(entering))
    s3tables.rename_table(**name, newName="moved")

    theirs = catalog_as(server, lake, stranger.keys)
    assert theirs.load_table("shop.moved").scan().to_arrow()["id"].to_pylist() == [1, 2]
    with pytest.raises(Exception, match="s3tables:GetTableMetadataLocation"):
        theirs.load_table("shop.private")
    with pytest.raises(OSError, match="s3tables:PutTableData"):
        theirs.load_table("shop.moved").append(rows)


def test_only_the_owner_manages_an_ordinary_buckets_policy(server, s3, bucket, stranger):
    text = policy(allow("s3:*", Principal={"AWS": stranger.account}))
    s3.put_bucket_policy(Bucket=bucket, Policy=text)
    theirs = server.client("s3", keys=stranger.keys)
    with refused("MethodNotAllowed"):
        theirs.delete_bucket_policy(Bucket=bucket)
    theirs.put_object(Bucket=bucket, Key="a")
    assert theirs.list_objects(Bucket=bucket)["Contents"][0]["Owner"]["ID"] == ACCOUNT
    with refused("AccessDenied", "x-amz-source-expected-bucket-owner"):
        theirs.copy_object(Bucket=bucket, Key="b", CopySource=f"{bucket}/a", ExpectedSourceBucketOwner=stranger.account)


def test_glues_conditions_on_putting_and_deleting(server):
    root = make_account(server)
    glue, text = server.client("glue", keys=root.keys), policy(allow("glue:Get*", Principal={"AWS": ACCOUNT}))
    with refused("ConditionCheckFailureException"):
        glue.put_resource_policy(PolicyInJson=text, PolicyExistsCondition="MUST_EXIST")
    with refused("InvalidInputException", "ResourceArn"):
        glue.put_resource_policy(PolicyInJson=text, ResourceArn=f"arn:aws:glue:{REGION}:{ACCOUNT}:catalog")
    first = glue.put_resource_policy(PolicyInJson=text, PolicyExistsCondition="NOT_EXIST")["PolicyHash"]
    with refused("ConditionCheckFailureException"):
        glue.put_resource_policy(PolicyInJson=text, PolicyExistsCondition="NOT_EXIST")
    second = glue.put_resource_policy(PolicyInJson=text + " ", PolicyHashCondition=first)["PolicyHash"]
    with refused("ConditionCheckFailureException"):
        glue.delete_resource_policy(PolicyHashCondition=first)
    assert glue.get_resource_policy()["PolicyHash"] == second
    glue.delete_resource_policy(PolicyHashCondition=second)
    with refused("EntityNotFoundException"):
        glue.delete_resource_policy()
