import pytest

from support.checks import refused


@pytest.fixture(params=["bucket", "table"])
def arn(request, s3tables, lake, orders):
    return lake if request.param == "bucket" else s3tables.get_table(**orders)["tableARN"]


def test_tags_are_merged_and_removed(s3tables, arn):
    s3tables.tag_resource(resourceArn=arn, tags={"team": "a", "cost centre": "1", "a/b+c": "x"})
    s3tables.tag_resource(resourceArn=arn, tags={"team": "é" * 256, "empty": ""})
    s3tables.untag_resource(resourceArn=arn, tagKeys=["cost centre", "a/b+c", "absent"])
    assert s3tables.list_tags_for_resource(resourceArn=arn)["tags"] == {"team": "é" * 256, "empty": ""}


def test_tags_given_at_creation_follow_a_renamed_table(s3tables, lake):
    table = {"tableBucketARN": lake, "namespace": "shop", "name": "orders"}
    arn = s3tables.create_table(**table, format="ICEBERG", tags={"team": "a"})["tableARN"]
    s3tables.rename_table(**table, newName="sales")
    assert s3tables.list_tags_for_resource(resourceArn=arn)["tags"] == {"team": "a"}
    assert s3tables.list_tags_for_resource(resourceArn=lake)["tags"] == {}


@pytest.mark.parametrize(
    ("tags", "code"),
    [
        ({"aws:owner": "a"}, "BadRequestException"),
        ({f"key{number}": "" for number in range(49)}, "BadRequestException"),
        ({"k" * 129: ""}, "ValidationException"),
        ({"key": "v" * 257}, "ValidationException"),
    ],
    ids=["reserved", "51 in all", "long key", "long value"],
)
def test_a_refused_call_changes_no_tag(s3tables, lake, tags, code):
    s3tables.tag_resource(resourceArn=lake, tags={"first": "1"})
    with refused(code):
        s3tables.tag_resource(resourceArn=lake, tags={"also": "2"} | tags)
    assert s3tables.list_tags_for_resource(resourceArn=lake)["tags"] == {"first": "1"}


def test_an_absent_resource_cannot_be_tagged(s3tables, arn):
    with refused("NotFoundException"):
        s3tables.tag_resource(resourceArn=arn + "0", tags={"a": "b"})
