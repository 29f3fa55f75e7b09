"""AssumeRoleWithWebIdentity."""

import base64
import hashlib
import hmac
import json
import os
import subprocess
import time

import pytest
from botocore import UNSIGNED

from support.access import allow, assume, deny, keys_of, make_role, policy, trust
from support.checks import refused
from support.oidc import AUDIENCE, Issuer, Provider, new_key
from support.server import ACCOUNT, BINARY, REGION, Server

ACTION = "sts:AssumeRoleWithWebIdentity"
ISSUERS = ["main", "other", "rotating", "flooded", "down", "elsewhere", "impostor", "large"]


@pytest.fixture(scope="module")
def provider():
    with Provider() as running:
        running["main"].keys.append(new_key("RS256", "rsa"))
        yield running


@pytest.fixture(scope="module")
def firn(provider, tmp_path_factory):
    settings = [f"issuer={provider[name].url} audience={AUDIENCE} audience=second" for name in ISSUERS]
    settings.append(f"issuer={provider['direct'].url} audience={AUDIENCE} keys={provider.url}/direct/keys")
    with Server(tmp_path_factory.mktemp("oidc"), "--oidc-providers", ",".join(settings)) as running:
        yield running


def role_for(firn, issuer, *statements, **more):
    federated = {"Federated": f"arn:aws:iam::{ACCOUNT}:oidc-provider/{issuer.name}"}
    return make_role(firn, *statements, trusting=trust(federated, ACTION, **more))


def log_in(firn, role, token, **options):
    sts = firn.client("sts", signature_version=UNSIGNED)
    return sts.assume_role_with_web_identity(RoleArn=role.arn, RoleSessionName="web", WebIdentityToken=token, **options)


def encoded(value):
    return (
        base64.urlsafe_b64encode(value if isinstance(value, bytes) else json.dumps(value).encode()).decode().strip("=")
    )


@pytest.mark.parametrize("key", [0, 1], ids=["ES256", "RS256"])
def test_a_token_opens_a_session_of_the_role(firn, provider, key):
    issuer = provider["main"]
    role = role_for(firn, issuer, allow("s3:ListAllMyBuckets"))
    reply = log_in(firn, role, issuer.token(issuer.keys[key], aud=["unknown", "second"]))
    assert (reply["SubjectFromWebIdentityToken"], reply["Audience"], reply["Provider"]) == (
        "alice",
        "second",
        issuer.url,
    )
    keys = keys_of(reply["Credentials"])
    assert firn.client("sts", keys=keys).get_caller_identity()["Arn"].endswith(f":assumed-role/{role.name}/web")
    assert "Buckets" in firn.client("s3", keys=keys).list_buckets()
    with refused("AccessDenied"):
        firn.client("s3", keys=keys).create_bucket(Bucket="not-allowed")


def test_the_aws_cli_logs_in_with_a_token_file(firn, provider, tmp_path):
    role = role_for(firn, provider["main"])
    (tmp_path / "token").write_text(provider["main"].token() + "\n")
    variables = {name: value for name, value in os.environ.items() if "ACCESS_KEY" not in name} | {
        "HOME": str(tmp_path),
        "AWS_ENDPOINT_URL": firn.url,
        "AWS_REGION": REGION,
        "AWS_ROLE_ARN": role.arn,
        "AWS_WEB_IDENTITY_TOKEN_FILE": str(tmp_path / "token"),
    }
    done = subprocess.run(["aws", "sts", "get-caller-identity"], env=variables, capture_output=True, text=True)
    assert f":assumed-role/{role.name}/" in done.stdout, done.stderr


def test_the_trust_policy_judges_the_provider_and_the_claims(firn, provider):
    issuer = provider["main"]
    condition = {
        "StringEquals": {f"{issuer.name}:aud": AUDIENCE, f"{issuer.name}:email": "alice@example.com"},
        "StringLike": {f"{issuer.name}:sub": "team:*"},
        "ForAnyValue:StringEquals": {f"{issuer.name}:groups": "analysts"},
    }
    role = role_for(firn, issuer, Condition=condition)
    good = {"sub": "team:alice", "email": "alice@example.com", "groups": ["staff", "analysts"]}
    log_in(firn, role, issuer.token(**good))
    for change in [{"sub": "guest"}, {"aud": "second"}, {"groups": None}, {"email_verified": False}]:
        with refused("AccessDenied", f"{ACTION} on resource: {role.arn}"):
            log_in(firn, role, issuer.token(**good | change))
    with refused("AccessDenied"):
        log_in(firn, role_for(firn, issuer), provider["other"].token())
    with refused("AccessDenied"):
        log_in(firn, make_role(firn), issuer.token())


def test_claims_and_session_policies_narrow_the_session(firn, provider):
    issuer = provider["main"]
    firn.client("s3").create_bucket(Bucket="homes")
    role = role_for(firn, issuer, allow("s3:*Object", f"arn:aws:s3:::homes/${{{issuer.name}:sub}}/*"))
    narrowing = policy(allow("s3:*"), deny("s3:DeleteObject"))
    s3 = firn.client("s3", keys=keys_of(log_in(firn, role, issuer.token(), Policy=narrowing)["Credentials"]))
    s3.put_object(Bucket="homes", Key="alice/notes", Body=b"")
    with refused("AccessDenied"):
        s3.put_object(Bucket="homes", Key="bob/notes", Body=b"")
    with refused("AccessDenied"):
        s3.delete_object(Bucket="homes", Key="alice/notes")


def test_a_bad_token_is_refused_with_its_fault(firn, provider):
    issuer, now = provider["main"], int(time.time())
    role = role_for(firn, issuer)
    header, claims, signature = issuer.token().split(".")
    symmetric = f"{encoded({'alg': 'HS256'})}.{claims}"
    public_key = issuer.keys[1].as_pem(private=False)
    for token, fault in [
        ("not a token", "three parts"),
        ("a!.b.c", "base64url"),
        (f"{encoded(b'{')}.{claims}.{signature}", "not valid"),
        (f"{encoded({'alg': 'none'})}.{claims}.", "algorithm is none"),
        (f"{symmetric}.{encoded(hmac.digest(public_key, symmetric.encode(), hashlib.sha256))}", "algorithm is HS256"),
        (f"{encoded({'alg': 'ES256', 'crit': ['b64']})}.{claims}.{signature}", "critical"),
        (f"{header}.{issuer.token(sub='root').split('.')[1]}.{signature}", "signature"),
        (f"{header}.{claims}.{encoded(bytes(64))}", "signature"),
        (f"{header}.{claims}.", "signature"),
        (issuer.token(provider["other"].keys[0]), "signature"),
        (issuer.token(aud="another-program"), "audience"),
        (issuer.token(aud=None), "audience"),
        (issuer.token(exp=None), "exp"),
        (issuer.token(nbf=now + 3600), "future"),
        (issuer.token(sub="x" * 256), "255 bytes"),
        (issuer.token(sub=None), "sub"),
    ]:
        with refused("InvalidIdentityToken", fault):
            log_in(firn, role, token)
    with refused("ExpiredTokenException"):
        log_in(firn, role, issuer.token(exp=now - 1))
    assert signature not in firn.log_file.read_text()


def test_a_token_never_chooses_where_firn_connects(firn, provider):
    stranger = provider["stranger"]
    with refused("InvalidIdentityToken", "not among oidc-providers"):
        log_in(firn, role_for(firn, stranger), stranger.token())
    forged = stranger.token(header={"jku": f"{stranger.url}/keys"}, iss=provider["other"].url)
    with refused("InvalidIdentityToken", "signature"):
        log_in(firn, role_for(firn, provider["other"]), forged)
    assert not [path for path in provider.requests if "stranger" in path]


def test_nor_does_a_provider_send_firn_to_another_host(firn, provider):
    issuer = provider["elsewhere"]
    with Provider() as second:
        second.issuers["elsewhere"] = issuer
        configuration = {"issuer": issuer.url, "jwks_uri": f"{second.url}/elsewhere/keys"}
        provider.documents["/elsewhere/.well-known/openid-configuration"] = configuration
        with refused("IDPCommunicationError", "another host"):
            log_in(firn, role_for(firn, issuer), issuer.token())
        assert second.requests == []


def test_a_configuration_must_be_the_issuers_own(firn, provider):
    issuer = provider["impostor"]
    path = ".well-known/openid-configuration"
    provider.documents[f"/impostor/{path}"] = provider.document(f"/main/{path}")
    with refused("IDPCommunicationError", "names the issuer"):
        log_in(firn, role_for(firn, issuer), issuer.token())


def test_a_configured_address_of_the_keys_spares_the_discovery(firn, provider):
    log_in(firn, role_for(firn, provider["direct"]), provider["direct"].token())
    assert [path for path in provider.requests if "direct" in path] == ["/direct/keys"]


def test_keys_are_kept_until_the_provider_has_new_ones(firn, provider):
    issuer = provider["rotating"]
    role, old = role_for(firn, issuer), issuer.token()
    for _ in range(3):
        log_in(firn, role, old)
    assert provider.requests.count("/rotating/keys") == 1
    issuer.keys = [new_key("ES256", "second")]
    log_in(firn, role, issuer.token())
    with refused("InvalidIdentityToken"):
        log_in(firn, role, old)


def test_a_providers_keys_have_a_size(firn, provider):
    issuer = provider["large"]
    provider.documents["/large/keys"] = issuer.key_set() | {"padding": "x" * (256 << 10)}
    with refused("IDPCommunicationError", "262144"):
        log_in(firn, role_for(firn, issuer), issuer.token())


def test_bad_tokens_do_not_flood_the_provider(firn, provider):
    issuer = provider["flooded"]
    role, bad = role_for(firn, issuer), issuer.token(new_key("ES256", "unknown"))
    for _ in range(40):
        with refused("InvalidIdentityToken"):
            log_in(firn, role, bad)
    assert provider.requests.count("/flooded/keys") <= 20
    log_in(firn, role, issuer.token())


def test_a_provider_that_is_down_is_named_and_known_keys_still_work(firn, provider):
    issuer = provider["down"]
    role = role_for(firn, issuer)
    provider.documents["/down/keys"] = None
    with refused("IDPCommunicationError", "status 404"):
        log_in(firn, role, issuer.token())
    del provider.documents["/down/keys"]
    log_in(firn, role, issuer.token())
    provider.documents["/down/keys"] = None
    with refused("InvalidIdentityToken"):
        log_in(firn, role, issuer.token(new_key("ES256", "unknown")))
    log_in(firn, role, issuer.token())


def test_keys_can_come_from_a_file_and_sessions_end_with_their_provider(provider, tmp_path):
    issuer = Issuer(f"{provider.url}/offline")
    (tmp_path / "keys.json").write_text(json.dumps(issuer.key_set()))
    setting = f'oidc-providers = ["issuer={issuer.url} audience={AUDIENCE} keys={tmp_path}/keys.json"]'
    (tmp_path / "firn.toml").write_text(setting)
    with Server(tmp_path, "--config", tmp_path / "firn.toml") as firn:
        first = role_for(firn, issuer)
        keys = keys_of(log_in(firn, first, issuer.token())["Credentials"])
        chained = assume(firn, make_role(firn, trusting=trust(first.arn)), keys)
    assert not [path for path in provider.requests if "offline" in path]
    with Server(tmp_path) as firn:
        for session in [keys, chained]:
            with refused("InvalidClientTokenId", "no longer configured"):
                firn.client("sts", keys=session).get_caller_identity()


@pytest.mark.parametrize(
    ("setting", "complaint"),
    [
        ("issuer={url}", "audience=NAME"),
        ("issuer=ftp://127.0.0.1 audience=a", "https://"),
        ("issuer={url} audience=a colour=red", "colour"),
        ("issuer={url} audience=a,issuer={url}/ audience=b", "twice"),
        ("issuer={url} audience=a keys={folder}/absent.json", "absent.json"),
        ("issuer={url} audience=a keys={folder}/weak.json", "2048 bits"),
    ],
)
def test_a_bad_setting_stops_the_start(provider, tmp_path, setting, complaint):
    (tmp_path / "weak.json").write_text(
        json.dumps({"keys": [{"kty": "RSA", "n": encoded(b"\xff" * 128), "e": "AQAB"}]})
    )
    flags = ["--listen", "127.0.0.1:0", "--oidc-providers", setting.format(url=provider.url, folder=tmp_path)]
    done = subprocess.run([BINARY, "serve", "--data", tmp_path / "data", *flags], capture_output=True, timeout=60)
    assert done.returncode != 0
    assert complaint in done.stderr.decode()
