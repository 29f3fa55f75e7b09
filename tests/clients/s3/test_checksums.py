import pytest

from support.checks import refused
from support.s3_objects import SMALLEST_PART, Upload, checksum, checksum_argument, digest
from support.wire import Request, sha256_hex

CRCS = ["CRC32", "CRC32C", "CRC64NVME"]
HASHES = ["MD5", "SHA1", "SHA256", "SHA512", "XXHASH64", "XXHASH3", "XXHASH128"]
DATA = SMALLEST_PART[:70_001]


def stored_checksum(files, algorithm, key="key"):
    head = files.head_object(Key=key, ChecksumMode="ENABLED")
    return head[f"Checksum{algorithm}"], head["ChecksumType"]


@pytest.mark.parametrize("algorithm", CRCS + HASHES)
def test_a_checksum_is_verified_and_kept(files, algorithm):
    claim = checksum_argument(algorithm, DATA)
    assert claim.items() <= files.put("key", DATA, **claim).items()
    with refused("BadDigest"):
        files.put("key", b"other", **claim)
    assert stored_checksum(files, algorithm) == (checksum(algorithm, DATA), "FULL_OBJECT")
    assert files.read("key", ChecksumMode="ENABLED") == DATA


def test_an_upload_without_a_checksum_gets_crc64nvme(server, files):
    Request(server, "PUT", f"/{files.name}/key", b"123456789").send()
    assert stored_checksum(files, "CRC64NVME") == ("rosUhgp5mIg=", "FULL_OBJECT")


def test_content_md5_is_verified(files):
    files.put("key", DATA, ContentMD5=checksum("MD5", DATA))
    with refused("BadDigest"):
        files.put("key", b"other", ContentMD5=checksum("MD5", DATA))
    assert files.read("key") == DATA


@pytest.mark.parametrize(("method", "rest"), [("PUT", "/key"), ("POST", "?delete")])
def test_the_signed_hash_of_a_body_is_verified(server, files, method, rest):
    files.put("key", b"kept")
    body = b"<Delete><Object><Key>key</Key></Object></Delete>"
    request = Request(server, method, f"/{files.name}{rest}", body, payload_hash=sha256_hex(b"other"))
    assert request.send().error == (400, "XAmzContentSHA256Mismatch")
    assert files.read("key") == b"kept"


def test_a_copy_keeps_the_algorithm_unless_it_names_another(files):
    files.put("source", DATA, ChecksumAlgorithm="SHA1")
    files.copy_object(Key="same", CopySource=f"{files.name}/source")
    files.copy_object(Key="other", CopySource=f"{files.name}/source", ChecksumAlgorithm="CRC32C")
    assert stored_checksum(files, "SHA1", "same")[0] == checksum("SHA1", DATA)
    assert stored_checksum(files, "CRC32C", "other")[0] == checksum("CRC32C", DATA)


@pytest.mark.parametrize("algorithm", CRCS)
def test_a_full_object_checksum_spans_the_parts(files, algorithm):
    upload = Upload(files, "key", SMALLEST_PART, DATA, ChecksumAlgorithm=algorithm, ChecksumType="FULL_OBJECT")
    with refused("BadDigest"):
        upload.complete(**checksum_argument(algorithm, DATA))
    upload.complete(**checksum_argument(algorithm, SMALLEST_PART + DATA))
    assert stored_checksum(files, algorithm) == (checksum(algorithm, SMALLEST_PART + DATA), "FULL_OBJECT")


@pytest.mark.parametrize("algorithm", ["CRC32", "CRC32C", *HASHES])
def test_a_composite_checksum_is_that_of_the_checksums_of_the_parts(files, algorithm):
    reply = Upload(files, "key", SMALLEST_PART, DATA, ChecksumAlgorithm=algorithm).complete()
    expected = checksum(algorithm, digest(algorithm, SMALLEST_PART) + digest(algorithm, DATA)) + "-2"
    assert reply[f"Checksum{algorithm}"] == expected
    assert stored_checksum(files, algorithm) == (expected, "COMPOSITE")


def test_a_hash_cannot_span_parts(files):
    with refused("InvalidArgument"):
        Upload(files, "key", ChecksumAlgorithm="SHA256", ChecksumType="FULL_OBJECT")


def test_parts_are_held_to_the_checksums_of_their_upload(files):
    upload = Upload(files, "key", DATA, ChecksumAlgorithm="SHA256")
    with refused("InvalidArgument"):
        files.upload_part(**upload.address, PartNumber=2, Body=DATA, ChecksumAlgorithm="SHA1")
    with refused("InvalidPart"):
        upload.complete([upload.parts[0] | checksum_argument("SHA256", b"other")])
