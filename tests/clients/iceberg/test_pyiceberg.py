import pyarrow as pa
import pytest
from pyiceberg.exceptions import CommitFailedException
from pyiceberg.table import StaticTable
from pyiceberg.types import StringType

# The warehouse is an ARN, as on AWS.
pytestmark = pytest.mark.filterwarnings("ignore:No preferred file implementation for scheme")

CITIES = ["a/b", "100% #1", "x+y z", "..", "Zürich?", "", None]
ROWS = pa.table({"id": range(len(CITIES)), "city": CITIES})


def read(table, **scan):
    return table.scan(**scan).to_arrow().sort_by("id").to_pylist()


@pytest.mark.parametrize("version", ["1", "2"])
def test_awkward_partitions_are_read_back_also_without_the_catalog(catalog, version):
    table = catalog.create_table("shop.orders", ROWS.schema, properties={"format-version": version})
    with table.update_spec() as spec:
        spec.add_identity("city")
    table.append(ROWS)
    assert read(catalog.load_table("shop.orders")) == ROWS.to_pylist()
    assert read(table, row_filter="city = 'a/b'") == [{"id": 0, "city": "a/b"}]
    assert read(StaticTable.from_metadata(table.metadata_location, catalog.properties)) == ROWS.to_pylist()


def test_a_tag_keeps_rows_through_evolution_and_a_delete(catalog):
    table = catalog.create_table("shop.orders", ROWS.schema)
    table.append(ROWS)
    table.manage_snapshots().create_tag(table.current_snapshot().snapshot_id, "full").commit()
    with table.update_schema() as schema:
        schema.rename_column("city", "town").add_column("note", StringType())
    table.delete("id > 0")
    table = catalog.load_table("shop.orders")
    assert read(table) == [{"id": 0, "town": "a/b", "note": None}]
    assert read(table, snapshot_id=table.snapshot_by_name("full").snapshot_id) == ROWS.to_pylist()


@pytest.mark.parametrize("version", ["1", "2"])
def test_a_create_table_transaction_publishes_table_and_rows_together(catalog, version):
    with catalog.create_table_transaction("shop.orders", ROWS.schema, properties={"format-version": version}) as create:
        create.append(ROWS)
        assert not catalog.table_exists("shop.orders")
    assert read(catalog.load_table("shop.orders")) == ROWS.to_pylist()


def test_a_schema_change_on_a_stale_base_fails(catalog):
    stale = catalog.create_table("shop.orders", ROWS.schema)
    catalog.load_table("shop.orders").update_schema().add_column("first", StringType()).commit()
    with pytest.raises(CommitFailedException):
        stale.update_schema().add_column("second", StringType()).commit()
