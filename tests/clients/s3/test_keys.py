import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.checks import refused
from support.s3_objects import Bucket, files_under
from support.wire import Request

ODD_KEYS = [
    *[".", "..", "../sibling/key", "../../firn.db", "../../../outside", "a/../b", "a/./b", "b"],
    *["/", "//", "/lead", "a//b", "trail/", "back\\slash", "^", "^2E", "a^=", "a^+", "nul\0byte", "tab\tline\n"],
    *["a b", "a+b", "a%20b", "a%2Fb", "day=2024-01-01%2000%3A00", "?#&", "é", "e\u0301", "B"],
    *["x" * size for size in [253, 254, 255, 256, 506, 1024]],
    *["x" * 253 + "..", "x" * 253 + "/x", "é" * 512, "😀" * 256, "^" * 1024, "d/" * 200],
]


def test_odd_keys_stay_distinct_and_inside_their_bucket(own_server, tmp_path):
    files = Bucket.create(own_server)
    before = files_under(tmp_path)
    for key in ODD_KEYS:
        files.put(key, key.encode())
    created = files_under(tmp_path) - before
    assert len(created) == len(ODD_KEYS)
    assert all(path.resolve().is_relative_to(files.folder(own_server).resolve()) for path in created)
    assert files.keys() == sorted(ODD_KEYS)
    for key in ODD_KEYS:
        assert files.read(key) == key.encode()
        files.delete_object(Key=key)
    assert files_under(tmp_path) == before


@pytest.mark.parametrize("key", ["../../firn.db", "..%2F..%2Ffirn.db", "%2E%2E/%2E%2E/firn.db"])
def test_dots_do_not_reach_the_servers_own_files(server, files, key):
    files.put("key")
    assert Request(server, "GET", f"/{files.name}/{key}").send().error == (404, "NoSuchKey")
    assert files.keys(Prefix="../") == []


def test_the_deepest_key_works(files):
    key = "/" * 1024
    files.put(key, b"deep")
    try:
        assert (files.keys(), files.read(key)) == ([key], b"deep")
    finally:
        files.delete_object(Key=key)


@pytest.mark.parametrize("key", ["plain.txt", "data/day=2024-01-01/00000-0.parquet", "with space/é%20.csv"])
def test_an_ordinary_key_is_a_plain_file(server, files, key):
    files.put(key, b"content")
    assert (files.folder(server) / key).read_bytes() == b"content"


@pytest.mark.parametrize("keys", list(itertools.permutations(["a", "a/", "a/b"])), ids=" ".join)
def test_a_key_can_be_the_folder_of_another(files, keys):
    for key in keys:
        files.put(key, b"first")
    for gone, key in enumerate(keys):
        files.put(key, key.encode())
        assert (files.keys(), files.read(key)) == (sorted(keys[gone:]), key.encode())
        files.delete_object(Key=key)
    assert files.keys() == []


def test_writers_of_nested_keys_do_not_disturb_each_other(server, files):
    def churn(key):
        for turn in range(30):
            path, body = f"/{files.name}/{key}", b"%d" % turn
            assert Request(server, "PUT", path, body).send().status == 200
            assert Request(server, "GET", path).send().body == body
            assert f"<Key>{key}</Key>".encode() in Request(server, "GET", f"/{files.name}").send().body
            assert Request(server, "DELETE", path).send().status == 204

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(churn, ["a", "a/b", "a/b/c", "a/d"]))
    assert files.keys() == []


def test_a_key_is_limited_to_1024_bytes(files):
    with refused("KeyTooLongError"):
        files.put("é" * 512 + "x")


@pytest.mark.parametrize(("key", "code"), [("%FF", "InvalidArgument"), ("%zz", "InvalidRequest")])
def test_a_key_must_be_well_encoded(server, bucket, key, code):
    assert Request(server, "PUT", f"/{bucket}/{key}").send().error == (400, code)
