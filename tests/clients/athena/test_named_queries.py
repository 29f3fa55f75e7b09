import json
import uuid

from support.checks import refused

DRAFT = {"Name": "Today's 雪", "Database": "shop", "QueryString": "SELECT FROM -- not ready"}


def test_a_named_query_is_saved_changed_and_deleted(server, client, workgroup):
    saved = DRAFT | {"WorkGroup": workgroup, "Description": "For Ann"}
    key = {"NamedQueryId": client.create_named_query(**saved)["NamedQueryId"]}
    assert client.get_named_query(**key)["NamedQuery"] == saved | key

    change = {"Name": "Ready", "QueryString": "SELECT 1"}
    client.update_named_query(**key, **change)
    shown = server.run("aws", "athena", "get-named-query", "--named-query-id", key["NamedQueryId"]).stdout
    assert json.loads(shown)["NamedQuery"] == saved | key | change
    client.update_named_query(**key, **change, Description="")
    assert "Description" not in client.get_named_query(**key)["NamedQuery"]

    with refused("InvalidRequestException", "does not exist"):
        server.client("athena", "us-west-2").delete_named_query(**key)
    client.delete_named_query(**key)
    with refused("InvalidRequestException", "does not exist"):
        client.update_named_query(**key, **change)


def test_a_token_saves_its_query_once(client, workgroup):
    request = DRAFT | {"WorkGroup": workgroup, "ClientRequestToken": str(uuid.uuid4())}
    ids = {client.create_named_query(**request)["NamedQueryId"] for _ in range(2)}
    assert client.list_named_queries(WorkGroup=workgroup, MaxResults=0)["NamedQueryIds"] == list(ids)
    with refused("InvalidRequestException", "other parameters"):
        client.create_named_query(**request | {"Name": "Other"})


def test_named_queries_are_listed_in_their_workgroup_and_go_with_it(client, workgroup):
    ids = sorted(client.create_named_query(**DRAFT, WorkGroup=workgroup)["NamedQueryId"] for _ in range(3))
    elsewhere = client.create_named_query(**DRAFT)["NamedQueryId"]
    pages = client.get_paginator("list_named_queries").paginate(WorkGroup=workgroup, PaginationConfig={"PageSize": 2})
    assert [page["NamedQueryIds"] for page in pages] == [ids[:2], ids[2:]]

    with refused("InvalidRequestException", "not empty"):
        client.delete_work_group(WorkGroup=workgroup)
    client.delete_work_group(WorkGroup=workgroup, RecursiveDeleteOption=True)
    with refused("InvalidRequestException", "is not found"):
        client.create_named_query(**DRAFT, WorkGroup=workgroup)
    client.create_work_group(Name=workgroup)
    batch = client.batch_get_named_query(NamedQueryIds=[ids[0], elsewhere])
    assert [(one["NamedQueryId"], one["WorkGroup"]) for one in batch["NamedQueries"]] == [(elsewhere, "primary")]
    assert [one["NamedQueryId"] for one in batch["UnprocessedNamedQueryIds"]] == ids[:1]
