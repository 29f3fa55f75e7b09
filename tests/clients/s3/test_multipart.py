import hashlib

import pytest

from support.checks import refused
from support.s3_objects import SMALLEST_PART, Upload, digest, etag


def test_parts_sent_in_any_order_become_one_object(files):
    upload = Upload(files, "key")
    last, first = upload.put_part(10_000, b"end"), upload.put_part(3, SMALLEST_PART)
    upload.put_part(5, b"left out")
    assert files.keys() == []
    reply = upload.complete([first, last])
    assert reply["ETag"] == f'"{hashlib.md5(digest("MD5", SMALLEST_PART) + digest("MD5", b"end")).hexdigest()}-2"'
    assert files.head_object(Key="key")["ETag"] == reply["ETag"]
    assert etag(files.read("key")) == etag(SMALLEST_PART + b"end")


@pytest.mark.parametrize("body", [b"", b"second"])
def test_a_part_sent_again_replaces_the_first(files, body):
    upload = Upload(files, "key", b"first")
    replacement = upload.put_part(1, body)
    with refused("InvalidPart"):
        upload.complete()
    upload.complete([replacement])
    assert files.read("key") == body


@pytest.mark.parametrize(
    ("choose", "code"),
    [
        (lambda parts: parts, "EntityTooSmall"),
        (lambda parts: parts[::-1], "InvalidPartOrder"),
        (lambda parts: [parts[0], parts[0]], "InvalidPartOrder"),
        (lambda parts: [parts[0] | {"PartNumber": 9}], "InvalidPart"),
        (lambda parts: [parts[0] | {"ETag": parts[1]["ETag"]}], "InvalidPart"),
        (lambda parts: [], "MalformedXML"),
    ],
)
def test_a_wrong_list_of_parts_is_refused_and_the_upload_stays_open(files, choose, code):
    upload = Upload(files, "key", b"one", b"two")
    with refused(code):
        upload.complete(choose(upload.parts))
    upload.complete(upload.parts[1:])
    assert files.read("key") == b"two"


@pytest.mark.parametrize("number", [0, -1, 10_001])
def test_part_numbers_run_from_1_to_10000(files, number):
    with refused("InvalidArgument"):
        Upload(files, "key").put_part(number, b"part")


def test_a_stated_size_must_be_right(files):
    upload = Upload(files, "key", b"four")
    with refused("InvalidArgument"):
        upload.complete(MpuObjectSize=5)
    upload.complete(MpuObjectSize=4)


def test_a_repeated_complete_gives_the_same_answer(files):
    upload = Upload(files, "key", b"part")
    assert upload.complete(IfNoneMatch="*")["ETag"] == upload.complete(IfNoneMatch="*")["ETag"]


def test_a_second_complete_with_other_parts_is_no_repeat(files):
    upload = Upload(files, "key", b"one", b"two")
    upload.complete(upload.parts[:1])
    with refused("NoSuchUpload"):
        upload.complete(upload.parts[1:])


def test_a_late_repeat_of_complete_does_not_undo_a_newer_write(files):
    upload = Upload(files, "key", b"old")
    upload.complete()
    files.put("key", b"new")
    with refused("NoSuchUpload"):
        upload.complete()
    assert files.read("key") == b"new"


def test_an_aborted_upload_is_gone_with_its_parts(server, files):
    upload = Upload(files, "key", b"part")
    files.abort_multipart_upload(**upload.address)
    for call in [upload.complete, lambda: upload.put_part(2, b"late"), lambda: files.list_parts(**upload.address)]:
        with refused("NoSuchUpload"):
            call()
    assert not (server.data / "uploads" / upload.id).exists()


@pytest.mark.parametrize("change", [{"Key": "other"}, {"UploadId": "unknown"}, {"UploadId": "../objects"}], ids=str)
def test_an_upload_is_found_only_by_its_key_and_id(files, change):
    with refused("NoSuchUpload"):
        files.abort_multipart_upload(**Upload(files, "key").address | change)


def test_parts_are_listed_in_pages(files):
    upload = Upload(files, "key", *(b"x" * size for size in range(1, 12)))
    pages = files.pages("list_parts", 4, **upload.address)
    listed = [(part["PartNumber"], part["Size"], part["ETag"]) for page in pages for part in page["Parts"]]
    assert (len(pages), listed) == (3, [(size, size, etag(b"x" * size)) for size in range(1, 12)])


def test_open_uploads_are_listed_in_pages(files):
    begun = [(key, Upload(files, key).id) for key in ["in/b", "in/a", "in/a", "in/a", "out"]]
    Upload(files, "in/done", b"part").complete()
    pages = files.pages("list_multipart_uploads", 2, Prefix="in/")
    assert [(entry["Key"], entry["UploadId"]) for page in pages for entry in page["Uploads"]] == sorted(begun[:4])
