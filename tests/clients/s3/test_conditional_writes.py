from contextlib import ExitStack

import pytest

from support.checks import refused
from support.s3_objects import Upload, etag
from support.wire import Connection, Request


@pytest.fixture(params=["put", "copy", "multipart"])
def write(request, files):
    def copy(body, **condition):
        files.put("source", body)
        files.copy_object(Key="key", CopySource=f"{files.name}/source", **condition)

    return {
        "put": lambda body, **condition: files.put("key", body, **condition),
        "copy": copy,
        "multipart": lambda body, **condition: Upload(files, "key", body).complete(**condition),
    }[request.param]


def test_if_none_match_writes_only_a_new_key(files, write):
    write(b"first", IfNoneMatch="*")
    with refused("PreconditionFailed"):
        write(b"second", IfNoneMatch="*")
    assert files.read("key") == b"first"


def test_if_match_replaces_only_the_version_named(files, write):
    with refused("NoSuchKey"):
        write(b"second", IfMatch=etag(b"first"))
    files.put("key", b"first")
    write(b"second", IfMatch=etag(b"first"))
    with refused("PreconditionFailed"):
        write(b"third", IfMatch=etag(b"first"))
    assert files.read("key") == b"second"


def test_if_match_deletes_only_the_version_named(files):
    files.put("key", b"body")
    with refused("PreconditionFailed"):
        files.delete_object(Key="key", IfMatch='"other"')
    files.delete_object(Key="key", IfMatch=etag(b"body"))
    assert files.keys() == []


@pytest.mark.parametrize("condition", [{"if-none-match": "*"}, {"if-match": etag(b"start")}], ids=str)
def test_one_of_many_racing_writers_wins(server, files, condition):
    if "if-match" in condition:
        files.put("key", b"start")
    requests = [Request(server, "PUT", f"/{files.name}/key", b"writer %d" % n, condition) for n in range(16)]
    with ExitStack() as stack:
        connections = [request.begin(stack.enter_context(Connection(server))) for request in requests]
        for request, connection in zip(requests, connections, strict=True):
            connection.send(request.body)
        statuses = [connection.reply().status for connection in connections]
    assert sorted(statuses) == [200] + [412] * 15
    assert files.read("key") == requests[statuses.index(200)].body
