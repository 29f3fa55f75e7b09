"""IAM, STS and Lake Formation. What adds up in an account does so on a server of its own."""

import json
from urllib.parse import urlencode

import requests

from support.access import ROOT, allow, assume, make_role, make_user, trust
from support.limits.cases import KIB, about, count, names, sent, size
from support.walk import iam, lakeformation, s3tables
from support.walk.world import ISSUER
from support.wire import Request

FORM = {"content-type": "application/x-www-form-urlencoded"}
HOLDERS = {"user": iam.USER, "group": iam.GROUP, "role": iam.ROLE}


def document(length, statement):
    """A policy of that many characters, none of them white space."""

    def padded(sid):
        return json.dumps({"Version": "2012-10-17", "Statement": [statement | {"Sid": sid}]}, separators=(",", ":"))

    return padded("x" * (length - len(padded(""))))


def managed(world, text=iam.TEXT):
    return world.do("iam", "create_policy", PolicyName=world.name(), PolicyDocument=text)["Policy"]["Arn"]


def attach_to(kind):
    return lambda world, _: world.do("iam", f"attach_{kind}_policy", **HOLDERS[kind], PolicyArn=managed(world))


def inline_in(kind):
    def put(world, length):
        text = document(length, allow("s3:*"))
        world.do("iam", f"put_{kind}_policy", **HOLDERS[kind], PolicyName="own", PolicyDocument=text)

    return put


def role(world, name, text="$trust_document"):
    world.do("iam", "create_role", RoleName=name, AssumeRolePolicyDocument=text)


def join_group(world, _):
    world.do("iam", "add_user_to_group", **iam.USER, GroupName=world.make("iam", "create_group", "GroupName"))


def policy_version(world, number):
    if world.policy_arn and number > 1:
        world.do("iam", "create_policy_version", PolicyArn="$policy_arn", PolicyDocument=iam.TEXT)


def bucket_policy(world, length):
    text = document(length, allow("s3tables:GetTableBucket", world.lake, Principal={"AWS": ROOT.arn}))
    world.do("s3tables", "put_table_bucket_policy", **s3tables.LAKE, resourcePolicy=text)


def session(world, **members):
    world.do("sts", "assume_role", RoleArn="$role_arn", RoleSessionName="limit", **members)


def chain(world, through):
    keys = ROOT.keys
    for _ in range(through + 1):
        keys = assume(world.server, make_role(world.server, allow("sts:AssumeRole")), keys)


def simulate(world, **members):
    source = {"PolicySourceArn": "$role_arn", "ActionNames": ["s3:GetObject"]}
    world.do("iam", "simulate_principal_policy", **source | members)


def context(keys, values):
    entry = {"ContextKeyValues": names(values), "ContextKeyType": "stringList"}
    return [entry | {"ContextKeyName": f"aws:RequestTag/{name}"} for name in names(keys)]


def data_filter(world, **members):
    world.do(
        "lakeformation", "create_data_cells_filter", TableData=lakeformation.CELLS | {"Name": world.name()} | members
    )


def grant_batch(world, number):
    entries = [lakeformation.GRANT | {"Id": name} for name in names(number)]
    world.do("lakeformation", "batch_grant_permissions", Entries=entries)


def administrators(member):
    def put(world, number):
        users = [world.do("iam", "create_user", UserName=world.name())["User"]["Arn"] for _ in range(number)]
        settings = {member: [{"DataLakePrincipalIdentifier": arn} for arn in users]}
        world.do("lakeformation", "put_data_lake_settings", DataLakeSettings=settings)

    return put


def web_form(world, token):
    form = {"Action": "AssumeRoleWithWebIdentity", "Version": "2011-06-15", "RoleSessionName": "web"}
    return urlencode(form | {"RoleArn": world.web_role_arn, "WebIdentityToken": token})


def post_unsigned(world, form):
    sent(requests.post(world.server.url, form, headers=FORM, timeout=60))


def untag(world, number):
    user = make_user(world.server, allow("s3tables:*", Condition={"ForAllValues:StringLike": {"aws:TagKeys": "n*"}}))
    world.server.client("s3tables", keys=user.keys).untag_resource(resourceArn=world.lake, tagKeys=names(number))


def long_form(world, length):
    post_unsigned(world, f"{web_form(world, world.web_token)}&DurationSeconds=".ljust(length - 3, "0") + "900")


def log_in(world, **claims):
    post_unsigned(world, web_form(world, ISSUER.token(**claims)))


def post_signed(world, service, form):
    sent(Request(world.server, "POST", "/", form.encode(), FORM, service=service).send())


def parameters(world, number):
    post_signed(world, "sts", "Action=GetCallerIdentity&Version=2011-06-15" + "&" * (number - 2))


def account(world, number):
    if number > 1:
        post_signed(world, "iam", f"Action=CreateAccount&Version=2010-05-08&AccountName=team{number}")


LIMITS = [
    about("A web identity token", 20_000, lambda w, n: log_in(w, padding="x" * (n * 3 // 4 - 200))),
    size("A web identity token", 255, lambda w, n: log_in(w, sub="x" * n)),
    size("Parameters of a request", 10_000, parameters),
    size("Parameters of a request", 256 * KIB, long_form),
    count("Accounts", 10_000, account),
    size("Session policies", 10, lambda w, n: session(w, PolicyArns=[{"arn": managed(w)} for _ in range(n)])),
    size("Session policies", 2048, lambda w, n: session(w, Policy=document(n, allow("s3:*")))),
    size("Roles through which", 16, chain),
    count("In an account", 5000, lambda w, n: w.do("iam", "create_user", UserName=f"n{n}")),
    count("In an account", 500, lambda w, n: w.do("iam", "create_group", GroupName=f"n{n}")),
    count("In an account", 10_000, lambda w, n: role(w, f"n{n}")),
    count("In an account", 10_000, lambda w, _: managed(w)),
    size("Names |", 64, lambda w, n: w.do("iam", "create_user", UserName="n" * n)),
    size("Names |", 64, lambda w, n: role(w, "n" * n)),
    size("Names |", 128, lambda w, n: w.do("iam", "create_group", GroupName="n" * n)),
    size("Names |", 128, lambda w, n: w.do("iam", "create_policy", PolicyName="n" * n, PolicyDocument=iam.TEXT)),
    size("Names |", 512, lambda w, n: w.do("iam", "create_user", UserName=w.name(), Path=f"/{'p' * (n - 2)}/")),
    count("A user's access keys", 2, lambda w, _: w.do("iam", "create_access_key", **iam.USER)),
    count("A user's access keys", 10, join_group),
    *(count("Policies attached", most, attach_to(kind)) for kind, most in zip(HOLDERS, [20, 10, 25], strict=True)),
    *(size("All inline", most, inline_in(kind)) for kind, most in zip(HOLDERS, [2048, 5120, 10_240], strict=True)),
    size("A managed policy", 6144, lambda w, n: managed(w, document(n, allow("s3:*")))),
    count("A managed policy", 5, policy_version),
    size("A managed policy", 8192, lambda w, n: role(w, w.name(), document(n, trust(ROOT.arn)))),
    size("A resource policy", 20_480, bucket_policy),
    size("What a policy matches", 256, untag),
    size("One simulation", 20, lambda w, n: simulate(w, PolicyInputList=[iam.TEXT] * n)),
    size("One simulation", 1000, lambda w, n: simulate(w, ActionNames=[f"s3:{name}" for name in names(n)])),
    size("One simulation", 100, lambda w, n: simulate(w, ResourceArns=[f"arn:aws:s3:::{one}" for one in names(n)])),
    size("One simulation", 100, lambda w, n: simulate(w, ContextEntries=context(n, 1))),
    size("One simulation", 100, lambda w, n: simulate(w, ContextEntries=context(1, n))),
    count("Data filters on a table", 100, lambda w, _: data_filter(w)),
    size("Data filters on a table", 100, grant_batch),
    size("A filter's expression", 2047, lambda w, n: data_filter(w, RowFilter={"FilterExpression": "id > 1".rjust(n)})),
    size(
        "Names in a list of columns",
        10_000,
        lambda w, n: data_filter(w, ColumnWildcard={"ExcludedColumnNames": ["city"] * n}),
    ),
    *(size("Administrators", 30, administrators(member)) for member in ("DataLakeAdmins", "ReadOnlyAdmins")),
]
