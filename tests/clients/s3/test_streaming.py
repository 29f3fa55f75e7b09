import zlib

from support.s3_objects import MIB, SMALLEST_PART, Bucket
from support.wire import UNSIGNED, Connection, Request

BLOCK = SMALLEST_PART[:MIB]
BLOCKS = 512


def test_a_large_object_passes_in_little_memory(own_server):
    files = Bucket.create(own_server)
    put = Request(own_server, "PUT", "/files/large", headers={"content-length": BLOCKS * MIB}, payload_hash=UNSIGNED)
    sent = received = 0
    with Connection(own_server) as connection:
        put.begin(connection)
        for number in range(BLOCKS):
            block = number.to_bytes(8) + BLOCK[8:]
            sent = zlib.crc32(block, sent)
            connection.send(block)
        assert connection.reply().status == 200
    for block in files.get_object(Key="large")["Body"].iter_chunks(MIB):
        received = zlib.crc32(block, received)
    files.delete_object(Key="large")
    assert received == sent
    assert own_server.peak_memory_bytes() < 100_000_000


def test_more_than_5_gib_in_one_request_is_refused_before_it_is_sent(server, bucket):
    headers = {"content-length": (5 << 30) + 1, "expect": "100-continue"}
    assert Request(server, "PUT", f"/{bucket}/key", b"", headers, UNSIGNED).send().error == (400, "EntityTooLarge")
