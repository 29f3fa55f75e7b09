from support.credentials import ask_for_token
from support.walk.rows import Protocol, Reply

sts, monitoring = Protocol("sts"), Protocol("monitoring", "firn")
SESSION = {"RoleArn": "$role_arn", "RoleSessionName": "walk"}
WEB = SESSION | {"RoleArn": "$web_role_arn"}


def get_token(server, keys, _):
    reply = ask_for_token(server, keys or ("", ""))
    return Reply(reply.status_code, reply.text)


ROWS = [
    sts("AssumeRole", **SESSION),
    sts("AssumeRoleWithWebIdentity", "", **WEB, WebIdentityToken="$web_token", anonymous=True),
    sts(
        "AssumeRoleWithWebIdentity", "", **WEB, WebIdentityToken="forged", anonymous=True, fails="InvalidIdentityToken"
    ),
    # These three tell or give callers only what is theirs already.
    sts("GetCallerIdentity", "", local=True),
    sts("GetSessionToken", "", local=True, changes=True),
    Protocol("iceberg").row("getToken", "", get_token, {}, local=True),
    monitoring.http("Health", "", "GET /healthz", anonymous=True),
    monitoring.http("GetMetrics", "GetMetrics", "GET /metrics"),
    monitoring.http("ListOperations", "ListOperations", "GET /operations"),
]
