"""The example policies in docs/security.md do what the page says."""

import json
import re

import pyarrow as pa
import pytest
from pyiceberg.exceptions import ForbiddenError

from support.access import allow, assume, catalog_as, make_role, make_user, unique
from support.server import REPOSITORY
from support.table_commands import append_ids, scan_ids


@pytest.fixture
def examples(lake, catalog):
    catalog.create_namespace("payroll")
    for name in ("shop.orders", "payroll.salaries"):
        catalog.create_table(name, pa.schema([("id", pa.int64())]))
    page = (REPOSITORY / "docs/security.md").read_text()
    page = page.replace("arn:aws:s3tables:us-east-1:123456789012:bucket/lake", lake)
    return re.findall(r"```json\n(.*?)```", page, re.DOTALL)


def test_an_engine_writes_to_one_namespace(server, lake, examples):
    catalog = catalog_as(server, lake, make_user(server, *json.loads(examples[0])["Statement"]).keys)
    orders = catalog.load_table("shop.orders")
    append_ids(orders, 1)
    assert scan_ids(orders) == [1]
    with pytest.raises(ForbiddenError):
        catalog.load_table("payroll.salaries")


def test_a_namespace_is_kept_to_one_role(server, s3tables, lake, examples):
    user, role = make_user(server, allow("*")), make_role(server, allow("s3tables:*"), name=unique("payroll"))
    document = examples[1].replace("role/payroll", f"role/{role.name}")
    s3tables.put_table_bucket_policy(tableBucketARN=lake, resourcePolicy=document)
    assert scan_ids(catalog_as(server, lake, assume(server, role, user.keys)).load_table("payroll.salaries")) == []
    catalog = catalog_as(server, lake, user.keys)
    catalog.load_table("shop.orders")
    with pytest.raises(ForbiddenError):
        catalog.load_table("payroll.salaries")
    with pytest.raises(ForbiddenError):
        catalog.rename_table("payroll.salaries", "shop.salaries")
