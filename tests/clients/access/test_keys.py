"""Access keys, accounts and the master key."""

import base64
import json
import os
import re
import stat

import pytest

from support.access import allow, make_account, make_user, unique
from support.checks import refused
from support.s3_process import refusal_to_serve, run_firn
from support.server import ACCOUNT, REGION, REPOSITORY, ROOT_KEY_VARIABLES, Server

# Each file's first schema.
EARLIER_MIGRATIONS = [
    "catalog/state/migrations.cc",
    "platform/jobs/queue.h",
    *(f"catalog/state/{name}_schema.h" for name in ("reference", "maintenance", "tier", "glue", "query")),
]


def who(server, keys):
    return server.client("sts", keys=keys).get_caller_identity()["Arn"]


def pair(key):
    return key["AccessKeyId"], key["SecretAccessKey"]


def account_command(server, *arguments, keys=None):
    signer = dict(zip(("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"), keys or (), strict=False))
    return run_firn("account", *arguments, variables=server.client_variables() | signer)


def new_master_key():
    return base64.b64encode(os.urandom(32)).decode()


def test_a_key_is_disabled_enabled_and_deleted_from_the_next_request_on(server):
    iam, user = server.iam(), make_user(server)
    key = {"UserName": user.name, "AccessKeyId": user.keys[0]}
    assert who(server, user.keys) == user.arn
    iam.update_access_key(**key, Status="Inactive")
    assert [each["Status"] for each in iam.list_access_keys(UserName=user.name)["AccessKeyMetadata"]] == ["Inactive"]
    with refused("InvalidClientTokenId"):
        who(server, user.keys)
    iam.update_access_key(**key, Status="Active")
    assert who(server, user.keys) == user.arn
    iam.delete_access_key(**key)
    with refused("InvalidClientTokenId"):
        who(server, user.keys)


def test_a_user_rotates_its_own_keys_and_nobody_elses(server):
    user = make_user(server, allow("iam:*AccessKey*", f"arn:aws:iam::{ACCOUNT}:user/${{aws:username}}"))
    own, other = server.iam(user.keys), make_user(server)
    second = pair(own.create_access_key()["AccessKey"])
    with refused("LimitExceeded"):
        own.create_access_key()
    with refused("NoSuchEntity"):
        own.delete_access_key(AccessKeyId=other.keys[0])
    with refused("AccessDenied"):
        own.delete_access_key(AccessKeyId=other.keys[0], UserName=other.name)
    own.delete_access_key(AccessKeyId=user.keys[0])
    assert (who(server, second), who(server, other.keys)) == (user.arn, other.arn)


def test_the_servers_root_key_is_the_only_one_of_the_first_root(server):
    with refused("ValidationError", "settings"):
        server.iam().create_access_key()
    assert "settings" in account_command(server, "reset-key", ACCOUNT).stderr


def test_the_operator_adds_lists_and_rescues_accounts(server):
    name = unique("team")
    made = account_command(server, "create", name, "--id", "000011112222")
    keys = tuple(re.findall(r"^export \w+=(\S+)$", made.stdout, re.MULTILINE))
    second = pair(server.iam(keys).create_access_key()["AccessKey"])
    assert who(server, keys) == who(server, second) == "arn:aws:iam::000011112222:root"
    assert {f"000011112222  {name}", f"{ACCOUNT}  default"} <= set(account_command(server, "list").stdout.splitlines())
    fresh = json.loads(account_command(server, "reset-key", name, "--json").stdout)
    assert who(server, (fresh["access_key_id"], fresh["secret_access_key"])) == "arn:aws:iam::000011112222:root"
    for old in (keys, second):
        with refused("InvalidClientTokenId"):
            who(server, old)


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["create", "default"], 1, "already exists"),
        (["create", "other", "--id", ACCOUNT], 1, "already exists"),
        (["create", "other", "--id", "twelve-chars"], 1, "12 digits"),
        (["create", "1&AccountId=x"], 1, "account's name"),
        (["reset-key", "nobody"], 1, "no account"),
        (["create"], 2, "NAME"),
    ],
)
def test_a_bad_account_command_names_its_cause(server, arguments, status, cause):
    done = account_command(server, *arguments)
    assert (done.returncode, done.stdout, cause in done.stderr) == (status, "", True)


def test_no_policy_and_no_other_root_manages_accounts(server):
    other = make_account(server)
    for keys in (make_user(server, allow("*")).keys, other.keys):
        for arguments in (["create", "mine"], ["list"], ["reset-key", other.account]):
            assert "only the server's root key" in account_command(server, *arguments, keys=keys).stderr


def test_secrets_are_in_no_file_and_no_log_yet_outlast_a_crash(tmp_path):
    master_key = new_master_key()
    with Server(tmp_path, variables=ROOT_KEY_VARIABLES | {"FIRN_MASTER_KEY": master_key}) as server:
        user, root = make_user(server), make_account(server)
        session = server.client("sts", keys=user.keys).get_session_token()["Credentials"]
        with refused("NoSuchEntity"):
            server.iam().delete_access_key(UserName=user.name, AccessKeyId=user.keys[1])
        server.kill()
        server.start()
        assert (who(server, user.keys), who(server, root.keys)) == (user.arn, root.arn)
        server.stop()
    stored = b"".join(file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    assert user.keys[0].encode() in stored
    texts = [user.keys[1], root.keys[1], session["SecretAccessKey"], session["SessionToken"], master_key]
    for secret in [*map(str.encode, texts), base64.b64decode(master_key)]:
        assert not any(form in stored for form in (secret, secret.hex().encode(), base64.b64encode(secret)))


def test_a_secret_that_was_moved_to_another_owner_does_not_open(own_server):
    user = make_user(own_server)
    own_server.stop()
    own_server.change_database("UPDATE access_keys SET owner_id = account")
    with refused("InternalFailure", "master key"):
        who(own_server.start(), user.keys)


def test_a_missing_or_wrong_master_key_is_refused_until_it_is_back(tmp_path):
    with Server(tmp_path, umask=0) as server:
        user, file = make_user(server), server.data / "master-key"
        server.stop()
        assert stat.S_IMODE(file.stat().st_mode) == 0o600
        key, wrong = file.read_text(), new_master_key()
        line = refusal_to_serve(server.data, variables={"FIRN_MASTER_KEY": wrong})
        assert "master key is not the one" in line
        assert wrong not in line
        line = refusal_to_serve(server.data, variables={"FIRN_MASTER_KEY": "hunter2"})
        assert "32 bytes" in line
        assert "hunter2" not in line
        file.unlink()
        assert "master key is missing" in refusal_to_serve(server.data, "--lost-master-key", "another")
        assert not file.exists()
        server.variables = ROOT_KEY_VARIABLES | {"FIRN_MASTER_KEY": key}
        assert who(server.start(), user.keys) == user.arn


def test_the_master_key_can_be_changed(own_server):
    user, old = make_user(own_server), (own_server.data / "master-key").read_text()
    own_server.variables = ROOT_KEY_VARIABLES | {"FIRN_MASTER_KEY": new_master_key(), "FIRN_PREVIOUS_MASTER_KEY": old}
    for _ in range(2):
        own_server.stop()
        assert who(own_server.start(), user.keys) == user.arn
    own_server.stop()
    assert "not the one" in refusal_to_serve(own_server.data)


def test_losing_the_master_key_costs_only_the_access_keys(own_server):
    user = make_user(own_server, allow("s3:*"))
    own_server.client("s3", keys=user.keys).create_bucket(Bucket="kept")
    own_server.stop()
    (own_server.data / "master-key").unlink()
    own_server.flags = re.search(r"(--lost-master-key) (\w+)", refusal_to_serve(own_server.data)).groups()
    with refused("InvalidClientTokenId"):
        who(own_server.start(), user.keys)
    keys = pair(own_server.iam().create_access_key(UserName=user.name)["AccessKey"])
    own_server.stop()
    assert own_server.start().client("s3", keys=keys).list_buckets()["Buckets"][0]["Name"] == "kept"


def test_a_folder_from_before_access_control_opens_and_gets_a_master_key(tmp_path):
    server = Server(tmp_path)
    server.data.mkdir()
    server.change_database("CREATE TABLE schema_migrations (version BIGINT PRIMARY KEY)")
    for version, source in enumerate(EARLIER_MIGRATIONS, 1):
        schema = re.search(r'R"sql\((.*?)\)sql"', (REPOSITORY / "src" / source).read_text(), re.DOTALL)[1]
        server.change_database(f"{schema}; INSERT INTO schema_migrations VALUES ({version})")
    server.change_database(f"INSERT INTO table_buckets VALUES ('1', '{ACCOUNT}', '{REGION}', 'kept', 0, NULL)")
    with server:
        tables = server.client("s3tables", keys=make_user(server, allow("s3tables:*")).keys)
        assert [bucket["name"] for bucket in tables.list_table_buckets()["tableBuckets"]] == ["kept"]
    assert (server.data / "master-key").exists()


def test_the_walk_through_of_the_manual_works(server):
    script = re.search(r"```sh\n(.*?)```", (REPOSITORY / "docs/iam.md").read_text(), re.DOTALL)[1]
    keys = tuple(server.run("sh", "-ec", script).stdout.split()[-2:])
    tables = server.client("s3tables", keys=keys)
    assert "tableBuckets" in tables.list_table_buckets()
    with refused("AccessDeniedException", "user/ann"):
        tables.create_table_bucket(name="not-hers")
