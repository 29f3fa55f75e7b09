from support.checks import refused
from support.s3_objects import Upload
from support.wire import Request

SETTINGS = {
    "CacheControl": "max-age=60",
    "ContentDisposition": 'attachment; filename="a b.csv"',
    "ContentEncoding": "gzip",
    "ContentLanguage": "de",
    "ContentType": "text/csv",
    "Metadata": {"owner": "ada  lovelace", "empty": "", "json": '{"a": "\\"}'},
}


def settings_of(reply):
    return {name: reply.get(name) for name in SETTINGS}


def test_headers_and_user_metadata_come_back(files):
    files.put("key", **SETTINGS)
    assert settings_of(files.head_object(Key="key")) == settings_of(files.get_object(Key="key")) == SETTINGS


def test_a_multipart_object_has_the_metadata_that_its_upload_began_with(files):
    Upload(files, "key", b"part", **SETTINGS).complete()
    assert settings_of(files.head_object(Key="key")) == SETTINGS


def test_replacing_an_object_drops_its_metadata(files):
    files.put("key", **SETTINGS)
    files.put("key")
    head = files.head_object(Key="key")
    assert (head["Metadata"], head["ContentType"]) == ({}, "binary/octet-stream")


def test_user_metadata_is_limited_to_2_kib(files):
    files.put("key", Metadata={"k": "v" * 2047})
    with refused("MetadataTooLarge"):
        files.put("key", Metadata={"k": "v" * 2048})


def test_headers_too_large_to_store_are_refused_before_any_part_is_sent(files):
    with refused("MetadataTooLarge"):
        files.create_multipart_upload(Key="key", ContentDisposition="x" * 7000)


def test_a_read_can_override_headers(files):
    files.put("key", **SETTINGS)
    reply = files.get_object(Key="key", ResponseContentType="text/plain", ResponseCacheControl="no-store")
    assert settings_of(reply) == SETTINGS | {"ContentType": "text/plain", "CacheControl": "no-store"}


def test_an_override_cannot_add_a_header(server, files):
    files.put("key")
    reply = Request(server, "GET", f"/{files.name}/key?response-content-type=a%0D%0Aextra%3A%201").send()
    assert (reply.status, reply.headers["extra"]) == (200, None)
