"""Moments too short for the campaign to hit."""

from concurrent.futures import ThreadPoolExecutor, wait

from support.checks import eventually
from support.dynamodb import FakeTable
from support.faults.machine import Machine
from support.ingest import Target


def test_nobody_sees_an_object_that_a_power_cut_would_take(tmp_path):
    with ThreadPoolExecutor() as pool, Machine(tmp_path, "http://127.0.0.1:1", seed=0) as machine:
        s3 = machine.server.client("s3")
        s3.create_bucket(Bucket="files")
        s3.put_object(Bucket="files", Key="old")
        machine.control.holds_folder_syncs = 1
        put = pool.submit(s3.put_object, Bucket="files", Key="new")
        eventually((machine.server.data / "objects/files/new").exists)
        looks = pool.submit(s3.head_object, Bucket="files", Key="new"), pool.submit(s3.list_objects, Bucket="files")
        assert s3.head_object(Bucket="files", Key="old")
        assert wait([put, *looks], timeout=1).done == set()

        machine.control.holds_folder_syncs = 0
        assert all(look.result() for look in looks)
        machine.cut_power()
        assert [one["Key"] for one in s3.list_objects(Bucket="files")["Contents"]] == ["new", "old"]


def test_an_integration_with_an_interval_goes_on_after_the_clock_is_set_back(tmp_path):
    with FakeTable() as source, Machine(tmp_path, source.url, seed=0) as machine:
        machine.control.clock_offset_seconds = 240  # Signatures still hold.
        source.write("early", 1)
        target = Target(machine.server)
        target.follow(source.arn, IntegrationConfig={"RefreshInterval": "1s"})
        source.write("later", 2)
        target.shows("SELECT count(*) FROM items", [(2,)])

        machine.control.clock_offset_seconds = 0
        source.write("last", 3)
        target.shows("SELECT count(*) FROM items", [(3,)])
