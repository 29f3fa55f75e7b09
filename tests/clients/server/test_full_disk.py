"""A limit on the size of files stands in for a full disk."""

import resource
from contextlib import contextmanager

import pytest

from support.checks import refused
from support.s3_objects import MIB, SMALLEST_PART, Bucket, Upload, etag, files_under


@contextmanager
def files_limited_to(server, size):
    before = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, before[1]))
    yield
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, before)


@pytest.fixture
def files(own_server):
    files = Bucket.create(own_server)
    files.put("key", b"old")
    return files


def test_an_upload_that_does_not_fit_fails_and_keeps_the_old_object(own_server, files):
    with files_limited_to(own_server, MIB):
        with refused("InsufficientStorage"):
            files.put("key", SMALLEST_PART)
        assert (files.read("key"), files_under(own_server.data / "spool")) == (b"old", set())
    assert files.put("key", SMALLEST_PART)["ETag"] == etag(SMALLEST_PART)


def test_a_complete_that_does_not_fit_can_be_repeated_later(own_server, files):
    upload = Upload(files, "key", SMALLEST_PART, b"end")
    with files_limited_to(own_server, MIB), refused("InsufficientStorage"):
        upload.complete()
    assert files.read("key") == b"old"
    upload.complete()
    assert etag(files.read("key")) == etag(SMALLEST_PART + b"end")


def test_a_database_that_cannot_grow_refuses_writes_serves_reads_and_recovers(own_server, files):
    with files_limited_to(own_server, 0):
        with refused("InsufficientStorage"):
            files.s3.create_bucket(Bucket="refused")
        assert files.read("key") == b"old"
    files.s3.create_bucket(Bucket="later")
    own_server.kill()
    own_server.start()
    assert [entry["Name"] for entry in files.s3.list_buckets()["Buckets"]] == ["files", "later"]
