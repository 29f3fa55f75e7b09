"""Each engine reads what a stream has upserted, before and after compaction."""

from support.checks import eventually
from support.engines.table import EVERY_ENGINE, on
from support.ingest import GLUE, Delivery, listed, routed


@on(*EVERY_ENGINE)
def test_an_engine_reads_upserted_rows(server, rest, engine, table):
    engine.sql(f"CREATE TABLE {table} (id bigint, n int)")
    delivery, catalog = Delivery(server), f"{GLUE}:catalog/s3tablescatalog/{rest.arn.rpartition('/')[2]}"
    delivery.create(
        listed(table.name, "id"), CatalogConfiguration={"CatalogARN": catalog}, **routed("{operation: .op}")
    )
    for turn in range(1, 4):
        delivery.put(*({"op": "update", "id": key, "n": turn} for key in range(turn, 6)), {"op": "delete", "id": 4})
        eventually(lambda turn=turn: turn in [row["n"] for row in table.firn_rows()])
    assert int(table.summary()["total-position-deletes"]) > 0
    assert table.agreed("n") == [1, 2, 3, 3]
    table.firn("maintain")
    assert table.agreed() == [1, 2, 3, 5]
