import pytest

from support.s3_objects import Bucket


@pytest.fixture
def files(s3, bucket):
    return Bucket(s3, bucket)
