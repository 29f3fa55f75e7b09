"""Jobs that run unasked in a real server."""

import pyarrow as pa

from support.checks import eventually
from support.server import Server
from support.table_commands import append_ids, files_added_by, scan_ids


def test_queued_jobs_survive_a_crash_and_a_broken_table_blocks_no_other(tmp_path):
    with Server(tmp_path) as server:
        s3tables = server.client("s3tables")
        lake = s3tables.create_table_bucket(name="lake")["arn"]
        s3tables.create_namespace(tableBucketARN=lake, namespace=["shop"])
        tables = {}
        for name in ("broken", "paused", "sound"):
            tables[name] = server.catalog(lake).create_table(f"shop.{name}", pa.schema([("id", pa.int64())]))
            for row in range(5):
                append_ids(tables[name], row)
        where = {"tableBucketARN": lake, "namespace": "shop"}
        s3tables.put_table_maintenance_configuration(
            **where, name="paused", type="icebergCompaction", value={"status": "disabled"}
        )
        [lost] = files_added_by(tables["broken"], tables["broken"].current_snapshot().snapshot_id)
        server.lose(lost)

        server.kill()
        server.flags = ["--automatic-maintenance", "true", "--maintenance-workers", "1"]
        server.start()

        def status(name, kind="icebergCompaction"):
            return s3tables.get_table_maintenance_job_status(**where, name=name)["status"][kind]

        eventually(lambda: (status("broken")["status"], status("sound")["status"]) == ("Failed", "Successful"))
        assert lost in status("broken")["failureMessage"]
        assert "lastRunTimestamp" in status("sound")
        assert status("sound", "icebergUnreferencedFileRemoval") == {"status": "Not_Yet_Run"}
        assert status("paused") == {"status": "Disabled"}
        assert len(list(tables["paused"].refresh().scan().plan_files())) == 5
        assert len(list(tables["sound"].refresh().scan().plan_files())) == 1
        assert scan_ids(tables["sound"]) == list(range(5))
        assert server.stop() == 0
