import pytest

from support.checks import refused
from support.s3_objects import etag
from support.wire import Request


def test_deleting_is_repeatable_and_leaves_no_folders(server, files):
    files.put("a/b/c")
    for _ in range(2):
        assert files.delete_object(Key="a/b/c")["ResponseMetadata"]["HTTPStatusCode"] == 204
    assert "CommonPrefixes" not in files.list_objects_v2(Delimiter="/")
    assert not (files.folder(server) / "a").exists()


def test_deleting_a_prefix_leaves_the_keys_under_it(files):
    files.put("a/b")
    files.delete_batch("a", "a/")
    assert files.keys() == ["a/b"]


def test_a_batch_deletes_exactly_its_keys(files):
    keys = ["a", " a ", " ", "<&>", "line\r\nbreak"]
    for key in keys:
        files.put(key)
    reply = files.delete_batch(*keys[1:], "absent")
    assert [entry["Key"] for entry in reply["Deleted"]] == [*keys[1:], "absent"]
    assert files.keys() == ["a"]


def test_a_quiet_batch_reports_only_failures(files):
    for key in ["stays", "goes"]:
        files.put(key, b"body")
    objects = [{"Key": "stays", "ETag": '"other"'}, {"Key": "goes", "ETag": etag(b"body")}]
    reply = files.delete_objects(Delete={"Objects": objects, "Quiet": True})
    assert [(entry["Key"], entry["Code"]) for entry in reply["Errors"]] == [("stays", "PreconditionFailed")]
    assert ("Deleted" in reply, files.keys()) == (False, ["stays"])


def test_a_batch_takes_up_to_1000_keys(files):
    assert len(files.delete_batch(*map(str, range(1000)))["Deleted"]) == 1000
    with refused("MalformedXML"):
        files.delete_batch(*map(str, range(1001)))


@pytest.mark.parametrize("character", ["\0", "&#0;", "&#x00;", "&#4294967296;", "&#x100000000;"], ids=ascii)
def test_an_impossible_character_does_not_shorten_a_key_into_another(server, files, character):
    files.put("a")
    body = f"<Delete><Object><Key>a{character}b</Key></Object></Delete>".encode()
    reply = Request(server, "POST", f"/{files.name}?delete", body).send()
    assert files.keys() == ["a"]
    assert reply.error == (400, "MalformedXML")
