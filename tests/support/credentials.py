"""Bearer tokens and vended keys for tests."""

from support.rest import TABLES, Rest, ok, request_token

VENDING = {"X-Iceberg-Access-Delegation": "vended-credentials"}


def ask_for_token(server, keys):
    """The reply of the token endpoint to a lasting or a temporary key."""
    form = {"grant_type": "client_credentials", "client_id": keys[0], "client_secret": ":".join(keys[1:])}
    return request_token(server, form)


def rest_as(server, bucket_arn, keys):
    rest = Rest(server, bucket_arn)
    rest.headers = {"Authorization": f"Bearer {ok(ask_for_token(server, keys))['access_token']}"}
    return rest


def keys_in(reply):
    """The vended key in a LoadTableResult or a LoadCredentialsResponse."""
    [credential] = reply["storage-credentials"]
    return tuple(credential["config"][f"s3.{part}"] for part in ("access-key-id", "secret-access-key", "session-token"))


def expiry_in(reply):
    """In seconds since 1970."""
    return int(reply["storage-credentials"][0]["config"]["s3.session-token-expires-at-ms"]) / 1000


def vended(rest, table="orders"):
    return keys_in(ok(rest.get(f"{TABLES}/{table}", VENDING)))


def variables_of(keys):
    return dict(zip(["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"], keys, strict=False))
