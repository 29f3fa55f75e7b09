import pyarrow as pa
import pytest

from support.table_commands import Commands


@pytest.fixture
def firn(server, lake):
    return Commands(server, lake)


@pytest.fixture
def orders(catalog):
    """An empty table with the column `id`."""
    return catalog.create_table("shop.orders", pa.schema([("id", pa.int64())]))
