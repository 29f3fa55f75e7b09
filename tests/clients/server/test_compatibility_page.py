"""docs/compatibility.md lists just what the server performs, and all else in AWS's models is refused by name."""

import json
import re

import pytest
from botocore import xform_name
from botocore.exceptions import ClientError

from support.access import ROOT
from support.server import REPOSITORY
from support.walk.rows import call_http


@pytest.fixture(scope="module")
def served(server):
    return json.loads(call_http("firn", server, ROOT.keys, {"request": "GET /operations", "body": None}).text)


def test_the_page_lists_the_route_tables(served):
    section = (REPOSITORY / "docs/compatibility.md").read_text().partition("## All operations")[2]
    listed = {protocol: names.split(", ") for protocol, names in re.findall(r"\| `([\w-]+)` \| (.*) \|", section)}
    assert listed == {protocol: sorted(set(names)) for protocol, names in served.items()}


@pytest.mark.parametrize("service", ["athena", "firehose", "glue", "iam", "lakeformation", "sts"])
def test_any_other_operation_is_refused_by_name(server, served, service):
    client, unnamed = server.client(service, parameter_validation=False, inject_host_prefix=False), {}
    model = client.meta.service_model
    for operation in sorted(set(model.operation_names) - set(served[service])):
        members = getattr(model.operation_model(operation).input_shape, "members", {})
        in_path = {name: "any" for name, shape in members.items() if shape.serialization.get("location") == "uri"}
        with pytest.raises(ClientError) as failure:
            getattr(client, xform_name(operation))(**in_path)
        if operation not in failure.value.response["Error"]["Message"]:
            unnamed[operation] = failure.value.response["Error"]
    assert unnamed == {}
