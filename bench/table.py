"""A table that grows by appends, and remembers what the server must hold once they have landed."""

import random
import time
import uuid

from bench.catalog import Catalog, Json
from bench.client.signing import Request
from bench.client.traffic import run_clients
from bench.errors import check_equal


class AppendedTable:
    def __init__(self, catalog: Catalog, name: str) -> None:
        """Creates the table."""
        self.name = name
        self._catalog = catalog
        self._location = catalog.create(name)["location"]
        self._random = random.Random(name)  # Every server gets the same ids and counts.
        self._snapshots: list[Json] = []
        self._total_records = 0
        self._total_bytes = 0

    def next_append(self) -> Request:
        """Prepares a commit that builds on the one prepared before it. They must all be sent, in order."""
        parent_id = self._head_id()
        snapshot = self._new_snapshot(parent_id)
        self._snapshots.append(snapshot)
        return self._catalog.commit_request(
            self.name,
            requirements=[{"type": "assert-ref-snapshot-id", "ref": "main", "snapshot-id": parent_id}],
            updates=[
                {"action": "add-snapshot", "snapshot": snapshot},
                {"action": "set-snapshot-ref", "ref-name": "main", "type": "branch", "snapshot-id": self._head_id()},
            ],
        )

    def grow(self, snapshots: int) -> None:
        """One commit a snapshot, so that the table's logs are as long as they would be in use."""
        run_clients(self._catalog.iceberg_port, [(self.next_append() for _ in range(snapshots))])

    def check(self, metadata: Json) -> None:
        """Fails unless the metadata holds exactly the snapshots that were committed, field for field."""
        stored = sorted(metadata.get("snapshots", []), key=lambda snapshot: snapshot["sequence-number"])
        check_equal(f"number of snapshots in {self.name}", len(stored), len(self._snapshots))
        for found, sent in zip(stored, self._snapshots, strict=True):
            for field, value in sent.items():
                check_equal(f"{field} of snapshot {sent['sequence-number']} in {self.name}", found.get(field), value)
        check_equal(f"current snapshot of {self.name}", metadata.get("current-snapshot-id"), self._head_id())

    def _head_id(self) -> int | None:
        return self._snapshots[-1]["snapshot-id"] if self._snapshots else None

    def _new_snapshot(self, parent_id: int | None) -> Json:
        """What Spark writes for an append of one file. The manifest list is only named: no commit opens it."""
        snapshot_id = self._random.getrandbits(63)
        sequence_number = len(self._snapshots) + 1
        commit_id = uuid.UUID(int=self._random.getrandbits(128), version=4)
        added_records = self._random.randrange(1_000, 50_000)
        added_bytes = added_records * self._random.randrange(20, 40)
        self._total_records += added_records
        self._total_bytes += added_bytes
        return {
            "snapshot-id": snapshot_id,
            **({} if parent_id is None else {"parent-snapshot-id": parent_id}),
            "sequence-number": sequence_number,
            "timestamp-ms": time.time_ns() // 1_000_000,
            "manifest-list": f"{self._location}/metadata/snap-{snapshot_id}-1-{commit_id}.avro",
            "schema-id": 0,
            "summary": {
                "operation": "append",
                "added-data-files": "1",
                "added-records": str(added_records),
                "added-files-size": str(added_bytes),
                "changed-partition-count": "1",
                "total-records": str(self._total_records),
                "total-files-size": str(self._total_bytes),
                "total-data-files": str(sequence_number),
                "total-delete-files": "0",
                "total-position-deletes": "0",
                "total-equality-deletes": "0",
                "engine-name": "spark",
            },
        }
