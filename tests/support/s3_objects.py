"""Short ways to say what S3 tests do again and again."""

import base64
import hashlib
import random
from pathlib import Path

from botocore.httpchecksum import _CHECKSUM_CLS

MIB = 1 << 20
SMALLEST_PART = random.Random(0).randbytes(5 * MIB)


class Bucket:
    """A boto3 client whose calls all go to one bucket."""

    def __init__(self, s3, name):
        self.s3, self.name = s3, name

    @classmethod
    def create(cls, server, name="files", **options):
        bucket = cls(server.client("s3", signature_version="s3v4", **options), name)
        bucket.create_bucket()
        return bucket

    def __getattr__(self, operation):
        return lambda **arguments: getattr(self.s3, operation)(Bucket=self.name, **arguments)

    def put(self, key, body=b"", **arguments):
        return self.put_object(Key=key, Body=body, **arguments)

    def read(self, key, **arguments):
        return self.get_object(Key=key, **arguments)["Body"].read()

    def delete_batch(self, *keys, **settings):
        return self.delete_objects(Delete={"Objects": [{"Key": key} for key in keys], **settings})

    def pages(self, operation, size, **arguments):
        paginator = self.s3.get_paginator(operation)
        return list(paginator.paginate(Bucket=self.name, PaginationConfig={"PageSize": size}, **arguments))

    def keys(self, **arguments):
        pages = self.pages("list_objects_v2", 1000, **arguments)
        return [entry["Key"] for page in pages for entry in page.get("Contents", [])]

    def folder(self, server):
        return server.data / "objects" / self.name


class Upload:
    """A multipart upload, begun with these bodies as its parts."""

    def __init__(self, bucket, key, *bodies, **settings):
        self.bucket = bucket
        self.id = bucket.create_multipart_upload(Key=key, **settings)["UploadId"]
        self.address = {"Key": key, "UploadId": self.id}
        self.algorithm = settings.get("ChecksumAlgorithm")
        self.parts = [self.put_part(number, body) for number, body in enumerate(bodies, 1)]

    def put_part(self, number, body):
        """Returns the part as Complete names it."""
        claim = checksum_argument(self.algorithm, body) if self.algorithm else {}
        reply = self.bucket.upload_part(**self.address, PartNumber=number, Body=body, **claim)
        return {"PartNumber": number, "ETag": reply["ETag"], **claim}

    def complete(self, parts=None, **arguments):
        listed = {"Parts": self.parts if parts is None else parts}
        return self.bucket.complete_multipart_upload(**self.address, MultipartUpload=listed, **arguments)


def digest(algorithm, data):
    hasher = hashlib.md5() if algorithm == "MD5" else _CHECKSUM_CLS[algorithm.lower()]()
    hasher.update(data)
    return hasher.digest()


def checksum(algorithm, data):
    return base64.b64encode(digest(algorithm, data)).decode()


def checksum_argument(algorithm, data):
    return {f"Checksum{algorithm}": checksum(algorithm, data)}


def etag(data):
    return f'"{hashlib.md5(data).hexdigest()}"'


def files_under(folder):
    return {path for path in Path(folder).rglob("*") if path.is_file()}
