import pytest
from botocore.exceptions import ClientError

from support.checks import refused
from support.rest import Rest, bare_metadata, bucket_and_key, download, ok, race, set_properties, upload


@pytest.fixture
def pointer(s3tables, orders):
    return s3tables.get_table_metadata_location(**orders)


@pytest.fixture
def metadata(s3, pointer):
    return download(s3, pointer["metadataLocation"])


@pytest.fixture
def point_to(s3tables, orders):
    def update(location, token=None):
        token = token or s3tables.get_table(**orders)["versionToken"]
        return s3tables.update_table_metadata_location(**orders, metadataLocation=location, versionToken=token)

    return update


@pytest.mark.parametrize("name", ["1.metadata.json", "1.gz.metadata.json", "1.metadata.json.gz"])
def test_rest_clients_see_an_uploaded_file_and_commit_on_it(server, lake, s3, metadata, point_to, name):
    location = upload(s3, metadata | {"properties": {"by": "hand"}}, name)
    assert point_to(location)["metadataLocation"] == location
    after = ok(Rest(server, lake).commit(set_properties(then="rest")))["metadata"]
    assert after["properties"] == {"by": "hand", "then": "rest"}
    assert after["metadata-log"][-1]["metadata-file"] == location


def test_the_awslabs_catalog_gives_a_bare_table_its_first_file(s3tables, s3, catalog, create_table):
    table = create_table()
    bare = s3tables.get_table_metadata_location(**table)
    location = upload(s3, bare_metadata(bare["warehouseLocation"]))
    s3tables.update_table_metadata_location(**table, metadataLocation=location, versionToken=bare["versionToken"])
    assert catalog.load_table("shop.orders").metadata_location == location


def test_a_rest_commit_makes_the_token_stale(server, lake, s3, pointer, metadata, point_to):
    ok(Rest(server, lake).commit(set_properties(a="b")))
    with refused("ConflictException"):
        point_to(upload(s3, metadata), pointer["versionToken"])


def test_restoring_an_old_location_restores_its_token_and_content(server, lake, s3tables, orders, point_to):
    rest = Rest(server, lake)
    good = ok(rest.commit(set_properties(state="good")))
    token = s3tables.get_table(**orders)["versionToken"]
    ok(rest.commit(set_properties(state="bad")))
    assert point_to(good["metadata-location"])["versionToken"] == token
    assert rest.load()["metadata"] == good["metadata"]


def test_one_of_several_racing_updates_wins(s3tables, s3, orders, pointer, metadata, point_to):
    locations = [upload(s3, metadata) for _ in range(6)]

    def attempt(number):
        try:
            return point_to(locations[number], pointer["versionToken"])["metadataLocation"]
        except ClientError as error:
            return error.response["Error"]["Code"]

    outcomes = race(attempt, len(locations))
    assert sorted(outcomes) == ["ConflictException"] * 5 + [s3tables.get_table(**orders)["metadataLocation"]]


def deleted_file(s3, metadata):
    location = upload(s3, metadata)
    s3.delete_object(**bucket_and_key(location))
    return location


BAD_FILES = {
    "missing": lambda s3, metadata: f"{metadata['location']}/metadata/absent.metadata.json",
    "deleted": deleted_file,
    "misnamed": lambda s3, metadata: upload(s3, metadata, "1.metadata.json.bak"),
    "not metadata": lambda s3, metadata: upload(s3, ["text"], folder=metadata["location"]),
    "with another UUID": lambda s3, metadata: upload(s3, bare_metadata(metadata["location"])),
    "located elsewhere": lambda s3, metadata: upload(
        s3, metadata | {"location": "s3://x"}, folder=metadata["location"]
    ),
    "in a look-alike bucket": lambda s3, metadata: f"{metadata['location']}x/metadata/1.metadata.json",
}


@pytest.mark.parametrize("case", BAD_FILES)
def test_a_file_that_is_not_this_tables_is_refused(s3tables, s3, orders, pointer, metadata, point_to, case):
    location = BAD_FILES[case](s3, metadata)
    with refused("BadRequestException"):
        point_to(location)
    assert s3tables.get_table(**orders)["metadataLocation"] == pointer["metadataLocation"]


def test_another_tables_file_is_refused(s3tables, create_table, point_to):
    other = s3tables.get_table(**create_table("other", schema={"fields": [{"name": "id", "type": "long"}]}))
    with refused("BadRequestException", "warehouse"):
        point_to(other["metadataLocation"])
