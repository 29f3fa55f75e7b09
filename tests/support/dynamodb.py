"""A DynamoDB table on loopback with what moto's lacks: shards that split and are trimmed, and seeded trouble."""

import json
import random
import threading
import time
import zlib
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from support.server import ACCOUNT, REGION

PAGE = 7


class RefusedError(Exception):
    pass


@dataclass
class Shard:
    hashes: range  # Of the keys whose changes it takes.
    parent: str | None = None
    records: list = field(default_factory=list)
    closed: bool = False
    trimmed: int = 0  # How many records are gone.
    listed: bool = True


def hash_of(key):
    return zlib.crc32(key.encode()) % 1024


def image(key, value=None):
    return {"id": {"S": key}} | ({} if value is None else {"n": {"N": str(value)}})


class FakeTable(ThreadingHTTPServer):
    """It answers to any name. Its items have the key `id` and the number `n`. `trouble` is a share of the requests."""

    arn = f"arn:aws:dynamodb:{REGION}:{ACCOUNT}:table/items"

    def __init__(self, seed=0, trouble=0):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.random, self.trouble = f"http://127.0.0.1:{self.server_port}", random.Random(seed), trouble
        self.lock, self.items, self.shards = threading.RLock(), {}, {"shard-0000": Shard(range(1024))}
        self.sequence, self.down, self.scans, self.stream = 10**39, False, 0, "first"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """Tests kill the client."""

    def rows(self):
        return sorted(self.items.items())

    def write(self, key, value):
        """None deletes."""
        with self.lock:
            if self.items.get(key) == value:
                return
            self.sequence += 1
            change = {"Keys": image(key), "SequenceNumber": str(self.sequence)}
            change["ApproximateCreationDateTime"] = int(time.time())
            event = "REMOVE" if value is None else "MODIFY" if key in self.items else "INSERT"
            if value is None:
                del self.items[key]
            else:
                self.items[key], change["NewImage"] = value, image(key, value)
            [shard] = [one for one in self.shards.values() if not one.closed and hash_of(key) in one.hashes]
            shard.records.append({"eventName": event, "dynamodb": change})

    def split(self):
        with self.lock:
            name, shard = self.random.choice([pair for pair in self.shards.items() if not pair[1].closed])
            shard.closed, half = True, len(shard.hashes) // 2
            for hashes in shard.hashes[:half], shard.hashes[half:]:
                # Children come before their parents in a listing.
                self.shards[f"shard-{10_000 - len(self.shards)}"] = Shard(hashes, name)

    def trim(self):
        with self.lock:
            for shard in self.shards.values():
                shard.trimmed, shard.listed = len(shard.records), not shard.closed

    def is_troubled(self):
        return self.random.random() < self.trouble

    def answer(self, operation, request):
        with self.lock:
            if self.down or self.is_troubled():
                raise RefusedError("InternalServerError" if self.down else "ProvisionedThroughputExceededException")
            return OPERATIONS[operation](self, request)

    def describe_table(self, _):
        table = {
            "KeySchema": [{"AttributeName": "id", "KeyType": "HASH"}],
            "AttributeDefinitions": [{"AttributeName": "id", "AttributeType": "S"}],
            "StreamSpecification": {"StreamEnabled": True, "StreamViewType": "NEW_IMAGE"},
            "LatestStreamArn": f"{self.arn}/stream/{self.stream}",
        }
        return {"Table": table}

    def scan(self, request):
        after = request.get("ExclusiveStartKey", image(""))["id"]["S"]
        self.scans += request["Segment"] == 0 and not after
        ours = [row for row in self.rows() if hash_of(row[0]) % request["TotalSegments"] == request["Segment"]]
        page = [row for row in ours if row[0] > after][:PAGE]
        return {"Items": [image(*row) for row in page]} | ({"LastEvaluatedKey": image(page[-1][0])} if page else {})

    def describe_stream(self, request):
        after = request.get("ExclusiveStartShardId", "")
        page = sorted(name for name, shard in self.shards.items() if shard.listed and name > after)[:3]
        described = []
        for name in page:
            shard = self.shards[name]
            numbers = {"StartingSequenceNumber": "0"} | ({"EndingSequenceNumber": "1"} if shard.closed else {})
            parent = {"ParentShardId": shard.parent} if shard.parent else {}
            described.append({"ShardId": name, "SequenceNumberRange": numbers} | parent)
        more = {"LastEvaluatedShardId": page[-1]} if page else {}
        return {"StreamDescription": {"StreamStatus": "ENABLED", "Shards": described} | more}

    def get_shard_iterator(self, request):
        shard = self.shards[request["ShardId"]]
        numbers = [record["dynamodb"]["SequenceNumber"] for record in shard.records]
        start = numbers.index(request["SequenceNumber"]) + 1 if "SequenceNumber" in request else shard.trimmed
        return {"ShardIterator": f"{request['ShardId']} {start}"}

    def get_records(self, request):
        name, start = request["ShardIterator"].split()
        shard, start = self.shards[name], int(start)
        if start < shard.trimmed:
            raise RefusedError("TrimmedDataAccessException")
        if self.is_troubled():
            raise RefusedError("ExpiredIteratorException")
        page = [] if self.is_troubled() else shard.records[start : start + PAGE]
        end = start + len(page)
        has_ended = shard.closed and end == len(shard.records)
        return {"Records": page, "NextShardIterator": None if has_ended else f"{name} {end}"}


OPERATIONS = {
    "DescribeTable": FakeTable.describe_table,
    "Scan": FakeTable.scan,
    "DescribeStream": FakeTable.describe_stream,
    "GetShardIterator": FakeTable.get_shard_iterator,
    "GetRecords": FakeTable.get_records,
}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    wbufsize = 1 << 16

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        try:
            status, reply = 200, self.server.answer(self.headers["x-amz-target"].partition(".")[2], request)
        except RefusedError as error:
            status = 500 if str(error) == "InternalServerError" else 400
            reply = {"__type": f"com.amazonaws.dynamodb.v20120810#{error}", "message": "as the test asked"}
        body = json.dumps(reply).encode()
        self.send_response_only(status)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body)
