import itertools
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from botocore.exceptions import BotoCoreError

from support.checks import eventually, refused
from support.s3_objects import MIB, SMALLEST_PART, Bucket, Upload, etag, files_under
from support.wire import Connection, Request


def crash_and_restart(server):
    server.kill()
    server.start()


def content_of(key):
    return key.encode() * 1000


def test_acknowledged_uploads_survive_kill_9_and_none_is_torn(own_server):
    files, acknowledged = Bucket.create(own_server), []

    def keep_writing(write, folder):
        with suppress(BotoCoreError):
            for number in itertools.count():
                key = f"{folder}/{number}/key"
                write(key, content_of(key))
                acknowledged.append(key)

    writes = {"whole": files.put, "parts": lambda key, body: Upload(files, key, body).complete()}
    with ThreadPoolExecutor() as pool:
        writers = [pool.submit(keep_writing, write, folder) for folder, write in writes.items()]
        try:
            eventually(lambda: len(acknowledged) >= 50)
        finally:
            own_server.kill()
        for writer in writers:
            writer.result()
    own_server.start()
    stored = files.keys()
    assert set(acknowledged) <= set(stored)
    assert [key for key in stored if files.read(key) != content_of(key)] == []


def test_a_crash_during_an_overwrite_keeps_the_old_object_and_no_debris(own_server):
    files, spool = Bucket.create(own_server), own_server.data / "spool"
    files.put("key", b"old")
    with Connection(own_server) as connection:
        Request(own_server, "PUT", "/files/key", SMALLEST_PART).begin(connection).send(SMALLEST_PART[: 2 * MIB])
        eventually(lambda: any(path.stat().st_size for path in files_under(spool)))
        crash_and_restart(own_server)
    assert (files.read("key"), files_under(spool)) == (b"old", set())


def test_a_multipart_upload_goes_on_after_a_crash(own_server):
    files = Bucket.create(own_server)
    upload = Upload(files, "key", SMALLEST_PART)
    crash_and_restart(own_server)
    upload.complete([*upload.parts, upload.put_part(2, b"end")])
    assert etag(files.read("key")) == etag(SMALLEST_PART + b"end")


def test_a_part_that_a_power_cut_damaged_is_noticed(own_server):
    upload = Upload(Bucket.create(own_server), "key", b"part")
    own_server.kill()
    (own_server.data / "uploads" / upload.id / "1").write_bytes(bytes(4))
    own_server.start()
    with refused("InvalidPart"):
        upload.complete()


def test_the_parts_of_a_half_removed_upload_are_swept_at_start(own_server):
    folder = own_server.data / "uploads" / Upload(Bucket.create(own_server), "key", b"part").id
    own_server.kill()
    (folder / "upload.json").unlink()
    own_server.start()
    assert not folder.exists()
