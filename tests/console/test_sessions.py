"""What the server does for browsers, seen over plain HTTP."""

import re

import pytest
import requests

from support.access import ROOT, allow, assume, make_role, make_user
from support.audit import AuditLog
from support.backends import Cluster
from support.checks import eventually
from support.server import REGION, Server


def browser_of(server, keys=ROOT.keys):
    session = requests.Session()
    session.headers["x-firn-console"] = "1"
    proof = dict(zip(["access_key_id", "secret_access_key", "session_token"], keys, strict=False))
    session.reply = session.post(f"{server.url}/console/session", json=proof)
    return session


def buckets(server):
    return f"{server.url}/console/api/s3tables/{REGION}/buckets"


def test_the_cookie_is_out_of_reach_of_scripts_and_other_sites(server):
    browser = browser_of(server)
    cookie = browser.reply.headers["Set-Cookie"]
    assert {"HttpOnly", "SameSite=Strict", "Path=/console/", "Max-Age=43200"} <= set(cookie.split("; "))
    assert ROOT.keys[1] not in cookie + browser.reply.text
    assert browser.get(buckets(server)).headers["Cache-Control"] == "no-store"
    for method, url in ("GET", buckets(server)), ("DELETE", f"{server.url}/console/session"):
        assert browser.request(method, url, headers={"x-firn-console": None}).status_code == 403
    assert "Access-Control-Allow-Origin" not in browser.options(buckets(server), headers={"Origin": "http://a"}).headers
    assert requests.get(f"{server.url}/buckets", headers={"Cookie": cookie}, timeout=60).status_code == 403
    assert browser.get(f"{server.url}/console/api/sts/{REGION}/").status_code == 404
    browser.headers["x-forwarded-proto"] = "https"
    assert browser.delete(f"{server.url}/console/session").headers["Set-Cookie"].endswith("; Secure")


def test_a_session_ends_with_signing_out_and_with_its_key(server):
    user = make_user(server, allow("s3tables:List*"))
    first, second = browser_of(server, user.keys), browser_of(server, user.keys)
    copied = first.cookies.copy()
    first.delete(f"{server.url}/console/session")
    assert [
        one.get(buckets(server), cookies=copied if one is first else None).status_code for one in (first, second)
    ] == [401, 200]
    server.iam().update_access_key(UserName=user.name, AccessKeyId=user.keys[0], Status="Inactive")
    assert second.get(buckets(server)).status_code == 401


def test_a_roles_session_has_its_rights_and_lifetime(server):
    keys = assume(server, make_role(server, allow("s3tables:List*")), ROOT.keys, DurationSeconds=900)
    browser = browser_of(server, keys)
    assert browser.reply.json()["expires_in_ms"] <= 900_000
    assert browser.get(buckets(server)).ok
    assert browser.put(buckets(server), json={"name": "mine"}).status_code == 403


def test_sessions_expire_outlive_a_restart_and_are_limited(tmp_path):
    with Server(tmp_path) as server:
        browsers = [browser_of(server) for _ in range(101)]
        server.kill()
        server.flags = "--console-seconds", "1"
        server.start()
        assert [one.get(buckets(server)).status_code for one in browsers].count(200) == 100
        cookie = browser_of(server).reply.headers["Set-Cookie"].partition(";")[0]
        headers = {"Cookie": cookie, "x-firn-console": "1"}
        eventually(lambda: requests.get(buckets(server), headers=headers, timeout=60).status_code == 401)


def test_a_session_holds_on_every_node(backends, tmp_path):
    with Cluster(backends, tmp_path) as cluster:
        first, second = cluster.node(), cluster.node()
        balanced = {"Host": first.url.removeprefix("http://"), "x-firn-console": "1"}
        balanced["Cookie"] = browser_of(first).reply.headers["Set-Cookie"].partition(";")[0]
        assert requests.get(buckets(second), headers=balanced, timeout=60).ok
        requests.delete(f"{second.url}/console/session", headers=balanced, timeout=60)
        assert requests.get(buckets(first), headers=balanced, timeout=60).status_code == 401


def test_the_audit_log_has_sign_ins_and_changes_under_the_users_name(own_server):
    user, log = make_user(own_server, allow("s3tables:*")), AuditLog(own_server)
    log.take()
    assert browser_of(own_server, (user.keys[0], "hunter2")).reply.status_code == 401
    browser_of(own_server, user.keys).put(buckets(own_server), json={"name": "lake"})
    lines = log.take()
    assert [(line["operation"], line["outcome"], line.get("principal")) for line in lines] == [
        ("SignIn", "unauthenticated", None),
        ("SignIn", "done", user.arn),
        ("CreateTableBucket", "done", user.arn),
    ]
    link = re.search(r"#link=(\w+)", own_server.banner)[1]
    assert not re.search(f"hunter2|{link}", str(lines) + own_server.log_file.read_text())


def test_the_page_has_a_strict_policy_and_shadows_no_bucket(server, s3):
    page = requests.get(server.url, headers={"Accept": "text/html"}, timeout=60)
    policy = page.headers["Content-Security-Policy"]
    assert (page.url, policy.startswith("default-src 'none'"), "unsafe" in policy) == (
        f"{server.url}/console/",
        True,
        False,
    )
    assert requests.get(page.url, timeout=60).headers["Content-Security-Policy"] != policy
    assert requests.get(f"{page.url}assets/absent.js", timeout=60).status_code == 404
    s3.create_bucket(Bucket="console")
    s3.put_object(Bucket="console", Key="session", Body=b"<script></script>", ContentType="text/html")
    stored = requests.get(s3.generate_presigned_url("get_object", {"Bucket": "console", "Key": "session"}), timeout=60)
    assert (stored.text, stored.headers["Content-Security-Policy"].split()[0]) == ("<script></script>", "sandbox")


@pytest.mark.parametrize(("flag", "status"), [("--console", 403), ("--console-link", 200)])
def test_the_console_and_its_link_can_be_turned_off(tmp_path, flag, status):
    with Server(tmp_path, flag, "false") as server:
        assert "#link" not in server.banner
        assert requests.get(f"{server.url}/console/", timeout=60).status_code == status
