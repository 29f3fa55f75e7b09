"""What a row is, and how its call is made."""

import functools
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import parse_qsl

import requests
from botocore import UNSIGNED, xform_name
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials
from botocore.exceptions import ClientError

from support.server import REGION

READS = r"(?i)get|list|head|load|batchget|describe|simulate|report|search|health|\w+exists"


@dataclass(frozen=True)
class Reply:
    status: int
    text: str


@dataclass(frozen=True)
class Row:
    protocol: str
    operation: str
    actions: list
    send: Callable  # Takes the server, keys or None, and the arguments.
    arguments: dict
    given: str = ""  # Attributes of World that must have been made, beside those in the arguments.
    local: bool = False  # It names no account, so another account's call stays in that account.
    fails: str = ""  # An error's name, if the call cannot do better than that.
    anonymous: bool = False  # It needs no signature.
    operator: bool = False  # Only the server's root key may, whatever a policy says.
    changes: bool | None = None  # Whether the audit log has it, if its name does not tell.

    @property
    def is_change(self):
        return not re.match(READS, self.operation) if self.changes is None else self.changes

    def prepare(self, world):
        """Makes what the call needs, and returns its arguments."""
        for name in self.given.split():
            getattr(world, name)
        return fill(self.arguments, world)


def fill(value, world):
    if isinstance(value, dict):
        return {key: fill(item, world) for key, item in value.items()}
    if isinstance(value, list):
        return [fill(item, world) for item in value]
    if isinstance(value, str):
        return re.sub(r"\$(\w+)", lambda found: getattr(world, found[1]), value)
    return value


@functools.cache
def client(server, service, keys):
    return server.client(service, keys=keys) if keys else server.client(service, signature_version=UNSIGNED)


def call_boto(service, operation, server, keys, arguments):
    try:
        reply = getattr(client(server, service, keys), xform_name(operation))(**arguments)
    except ClientError as error:
        reply = error.response
    return Reply(reply.pop("ResponseMetadata")["HTTPStatusCode"], str(reply))


def call_http(service, server, keys, arguments):
    method, path = arguments["request"].split()
    body = json.dumps(arguments["body"]) if isinstance(arguments["body"], dict) else arguments["body"]
    path, _, query = path.partition("?")
    request = AWSRequest(method, server.url + path, data=body, params=dict(parse_qsl(query)))
    if keys:
        SigV4Auth(Credentials(*keys), service, REGION).add_auth(request)
    reply = requests.request(method, request.prepare().url, data=body, headers=dict(request.headers), timeout=60)
    return Reply(reply.status_code, reply.text)


class Protocol:
    """Makes rows. Actions have spaces between them, and one without a service is of this protocol's.

    Options of Row are given by their names, and hold for every row if they are given here.
    """

    OPTIONS = ("given", "local", "fails", "anonymous", "operator", "changes")

    def __init__(self, name, service=None, **options):
        self.name, self.service, self.options = name, service or name, options

    def __call__(self, operation, actions=None, /, *, call=None, **arguments):
        """A call by boto3. It needs the action of its own name, unless actions are given."""
        options = {name: arguments.pop(name) for name in self.OPTIONS if name in arguments}
        send = functools.partial(call_boto, self.service, call or operation)
        return self.row(operation, operation if actions is None else actions, send, arguments, **options)

    def http(self, operation, actions, request, body=None, **options):
        """A call that boto3 lacks. The request is such as "GET /metrics", and the body is JSON or a text."""
        send = functools.partial(call_http, self.service)
        return self.row(operation, actions, send, {"request": request, "body": body}, **options)

    def row(self, operation, actions, send, arguments, **options):
        actions = [action if ":" in action else f"{self.service}:{action}" for action in actions.split()]
        return Row(self.name, operation, actions, send, arguments, **self.options | options)
