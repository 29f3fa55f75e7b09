"""Tables that Spark, Flink, Hive, Impala and BigQuery wrote."""

import json

import pytest

from support.reading import SqlReader, scanned, unordered
from support.server import BINARY, REPOSITORY

pytestmark = pytest.mark.filterwarnings("ignore:No preferred file implementation for scheme")

TABLES = REPOSITORY.parent / "shared/tables"
if not TABLES.exists():
    pytest.skip(f"the public tables are not in {TABLES}", allow_module_level=True)

# What the tests of each table's own project expect. The other tables are compared with PyIceberg.
KNOWN = {
    "v1-inline-manifests": (["id"], [[1], [2], [3]]),
    "v1-name-mapping": (
        ["p_int_long", "p_float_double", "p_dec_dec", "i"],
        [[1, 1.100000023841858, "2.718", 2], [1, 1.100000023841858, "3.141", 1]],
    ),
    "bigquery": (["id", "name"], [[1, "Alice"], [2, "Bob"]]),
    "flink-upserts": (["i"], [[1], [2], [333333], [4], [1], [222]]),
    "equality-null-keys": (["i", "s"], [[1, "str1"], [4, "str4"], [None, "str5"]]),
    "v3-deletion-vectors": (["i"], [[1], [3], [5]]),
    "v3-defaults": (["i", "j"], [[1, -1], [2, -1], [3, 5], [4, 10], [5, None]]),
}


@pytest.mark.parametrize("entry", json.loads((TABLES / "index.json").read_text()), ids=lambda entry: entry["name"])
def test_a_public_table_has_its_known_rows(server, lake, catalog, entry):
    reader, folder = SqlReader(server, lake), TABLES / entry["name"]
    mapping = f"{entry['location_prefix']}={folder}"
    server.run(BINARY, "import", folder / entry["current_metadata"], reader.prefix + "orders", "--map", mapping)
    rows = reader.rows()
    assert len(rows) == entry["expected_live_rows"]
    if entry["name"] in KNOWN:
        columns, expected = KNOWN[entry["name"]]
        assert unordered([row[name] for name in columns] for row in rows) == unordered(expected)
    else:
        assert unordered(rows) == scanned(catalog.load_table("shop.orders"))
