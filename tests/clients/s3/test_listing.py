import random

import pytest

from support.checks import refused
from support.s3_objects import etag

FRAGMENTS = ["a", "a", "b", "/", "/", "/", ".", "..", "-", "0", "^", "^=", "^+", " ", "+", "%2F", "&<", "\n", "é", "😀"]
LONG = "x" * 252


def random_key(chance):
    return "".join(chance.choices([*FRAGMENTS, LONG], k=chance.randint(1, 4)))


def expected_entries(keys, prefix, delimiter, after):
    """Keys and common prefixes. Python orders text by code point, which is the byte order of UTF-8."""
    entries = set()
    for key in keys:
        if key.startswith(prefix):
            head, found, _ = key[len(prefix) :].partition(delimiter) if delimiter else ("", "", "")
            entries.add((prefix + head + found, "prefix") if found else (key, "key"))
    return sorted(entry for entry in entries if entry[0] > after)


def entries_of(page):
    keys = [(entry["Key"], "key") for entry in page.get("Contents", [])]
    prefixes = [(entry["Prefix"], "prefix") for entry in page.get("CommonPrefixes", [])]
    assert (keys, prefixes) == (sorted(keys), sorted(prefixes))
    return sorted(keys + prefixes)


@pytest.mark.parametrize(
    ("operation", "start", "seed"), [("list_objects_v2", "StartAfter", 1), ("list_objects", "Marker", 2)]
)
def test_listings_agree_with_a_dictionary(files, operation, start, seed):
    chance, model = random.Random(seed), {}
    for step in range(200):
        if model and chance.random() < 0.25:
            key = chance.choice(sorted(model))
            files.delete_object(Key=key)
            del model[key]
        else:
            key = random_key(chance)
            model[key] = files.put(key, b"%d" % step)["ETag"]
    (everything,) = files.pages(operation, 1000)
    assert {entry["Key"]: entry["ETag"] for entry in everything["Contents"]} == model

    def start_of_some_key():
        key = chance.choice(sorted(model))
        return key[: chance.choice([0, 0, 1, 2, len(key) - 1, len(key)])]

    for _ in range(50):
        prefix, after = start_of_some_key(), start_of_some_key()
        delimiter, size = chance.choice(["", "/", "/", "a", "//", "/a", "é"]), chance.choice([3, 11, 1000])
        pages = files.pages(operation, size, Prefix=prefix, Delimiter=delimiter, **{start: after})
        expected = expected_entries(model, prefix, delimiter, after)
        wanted_pages = [expected[at : at + size] for at in range(0, len(expected) or 1, size)]
        assert [entries_of(page) for page in pages] == wanted_pages, (prefix, delimiter, after)


def test_a_listing_describes_objects_and_counts_prefixes(files):
    for key in ["a", "b/1", "b/2"]:
        files.put(key, b"four")
    page = files.list_objects_v2(Delimiter="/", MaxKeys=5000)
    (entry,) = page["Contents"]
    assert (page["KeyCount"], page["MaxKeys"], page["IsTruncated"]) == (2, 1000, False)
    assert (entry["Size"], entry["ETag"], entry["StorageClass"]) == (4, etag(b"four"), "STANDARD")


def test_a_page_of_no_keys_is_empty(files):
    files.put("key")
    assert files.list_objects_v2(MaxKeys=0)["KeyCount"] == 0


def test_a_token_outlives_the_key_it_stopped_at(files):
    for key in ["a/1", "b/2"]:
        files.put(key)
    token = files.list_objects_v2(MaxKeys=1)["NextContinuationToken"]
    files.delete_object(Key="a/1")
    assert entries_of(files.list_objects_v2(ContinuationToken=token)) == [("b/2", "key")]


@pytest.mark.parametrize("argument", [{"MaxKeys": -1}, {"ContinuationToken": "?!"}, {"EncodingType": "hex"}], ids=str)
def test_a_bad_listing_parameter_is_refused(files, argument):
    with refused("InvalidArgument"):
        files.list_objects_v2(**argument)
