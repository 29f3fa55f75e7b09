"""Users, roles and accounts for tests. `server.client(service, keys=user.keys)` acts as one of them."""

import json
import uuid
from dataclasses import dataclass

from support.server import ACCOUNT, BINARY, KEY_ID, SECRET


def allow(action, resource="*", **more):
    """A statement. `more` adds elements, such as Principal or Condition."""
    return {"Effect": "Allow", "Action": action, "Resource": resource, **more}


def deny(action, resource="*", **more):
    return allow(action, resource, **more) | {"Effect": "Deny"}


def trust(principal, action="sts:AssumeRole", **more):
    """A statement of a trust policy, for an ARN or a whole Principal element."""
    principal = principal if isinstance(principal, dict) else {"AWS": principal}
    return {"Effect": "Allow", "Principal": principal, "Action": action, **more}


def policy(*statements):
    return json.dumps({"Version": "2012-10-17", "Statement": list(statements)})


def unique(prefix):
    return f"{prefix}-{uuid.uuid4().hex[:12]}"


@dataclass(frozen=True)
class Principal:
    """An account's root, a user or a role. A role has no keys: see `assume`."""

    account: str
    name: str
    arn: str
    keys: tuple | None = None


ROOT = Principal(ACCOUNT, "root", f"arn:aws:iam::{ACCOUNT}:root", (KEY_ID, SECRET))


def make_account(server):
    """The root of a new account."""
    made = json.loads(server.run(BINARY, "account", "create", unique("team"), "--json").stdout)
    account = made["account"]
    keys = made["access_key_id"], made["secret_access_key"]
    return Principal(account, "root", f"arn:aws:iam::{account}:root", keys)


def make_user(server, *statements, root=ROOT, name=None, **options):
    """A user with a key, whose one inline policy has the statements. `options` go to CreateUser."""
    iam, name = server.iam(root.keys), name or unique("user")
    arn = iam.create_user(UserName=name, **options)["User"]["Arn"]
    key = iam.create_access_key(UserName=name)["AccessKey"]
    user = Principal(root.account, name, arn, (key["AccessKeyId"], key["SecretAccessKey"]))
    if statements:
        set_rights(server, user, *statements, root=root)
    return user


def make_role(server, *statements, trusting=None, root=ROOT, name=None, **options):
    """A role, which trusts its own account unless `trusting` gives a statement. `options` go to CreateRole."""
    name, document = name or unique("role"), policy(trusting or trust(root.arn))
    made = server.iam(root.keys).create_role(RoleName=name, AssumeRolePolicyDocument=document, **options)
    role = Principal(root.account, name, made["Role"]["Arn"])
    if statements:
        set_rights(server, role, *statements, root=root)
    return role


def set_rights(server, principal, *statements, root=ROOT):
    """Replaces the inline policy of a user or role."""
    iam, document = server.iam(root.keys), {"PolicyName": "own", "PolicyDocument": policy(*statements)}
    if ":role/" in principal.arn:
        iam.put_role_policy(RoleName=principal.name, **document)
    else:
        iam.put_user_policy(UserName=principal.name, **document)


def keys_of(credentials):
    """The key id, secret and session token in a reply of STS."""
    return credentials["AccessKeyId"], credentials["SecretAccessKey"], credentials["SessionToken"]


def assume(server, role, by, **options):
    """The keys of a new session of the role. `by` are the keys that ask, and `options` go to AssumeRole."""
    request = {"RoleArn": role.arn, "RoleSessionName": "test"} | options
    return keys_of(server.client("sts", keys=by).assume_role(**request)["Credentials"])


def catalog_as(server, bucket_arn, keys, **properties):
    """PyIceberg's REST catalog, signing with these keys."""
    names = "client.access-key-id", "client.secret-access-key", "client.session-token"
    return server.catalog(bucket_arn, **dict(zip(names, keys, strict=False)) | properties)
