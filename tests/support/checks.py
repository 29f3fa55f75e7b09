"""Assertions that many tests share."""

import contextlib
import time

import pytest
from botocore.exceptions import ClientError


@contextlib.contextmanager
def refused(code, match=None):
    """Expects a boto3 call to fail with this AWS error code, and a message that matches."""
    with pytest.raises(ClientError, match=match) as failure:
        yield failure
    assert failure.value.response["Error"]["Code"] == code


def eventually(probe, patience_seconds=60):
    """Returns the first true result of probe(). The limit only ends a test that has hung."""
    deadline = time.monotonic() + patience_seconds
    while not (result := probe()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return result
