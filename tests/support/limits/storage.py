"""Requests, the catalogs and S3."""

import gzip
import json
from urllib.parse import quote

from support.access import ROOT
from support.limits.cases import GIB, KIB, MIB, about, count, names, sent, size
from support.rest import Rest, bare_metadata, change, identifier, set_properties, view_definition
from support.walk import glue, peer, s3tables
from support.walk.rows import fill
from support.wire import Request, presign, print_head, send_unsigned
from support.wire import exchange as send_bytes


def rest(world):
    return Rest(world.server, world.lake)


def head_of(world, length):
    bare = len(print_head("GET", "/healthz", {"host": "firn", "x": ""}))
    sent(send_bytes(world.server, print_head("GET", "/healthz", {"host": "firn", "x": "x" * (length - bare)})))


def commit_text(world, text):
    sent(rest(world).send("POST", f"namespaces/{world.space}/tables/{world.table}", data=text))


def nested_body(world, depth):
    commit_text(world, f'{{"requirements": [], "updates": [], "x": {"[" * (depth - 1)}{"]" * (depth - 1)}}}')


def delete_with(world, extra):
    body = f"<Delete><Object><Key>a</Key></Object>{extra}</Delete>".encode()
    sent(Request(world.server, "POST", f"/{world.bucket}?delete", body).send())


def commit_to_tables(world, number):
    catalog, changes = rest(world), []
    for name in (f"{name}_{number}" for name in names(number)):
        world.do("s3tables", "create_table", **s3tables.SHOP, name=name, format="ICEBERG", metadata=s3tables.SCHEMA)
        changes.append(change(set_properties(a="b")) | {"identifier": identifier(name, world.space)})
    sent(catalog.post("transactions/commit", {"table-changes": changes}))


def glue_table(world, name, kind="int", **more):
    columns = {"Columns": [{"Name": "id", "Type": kind}]} | more.pop("storage", {})
    table = {"Name": name, "StorageDescriptor": columns} | more
    world.do("glue", "create_table", **glue.DATABASE, TableInput=table, **glue.ICEBERG)


def located(world, length):
    key = (f"{length}/" + ("x" * 99 + "/") * 7).ljust(length, "x")
    glue_table(world, f"t{length}", storage={"Location": f"s3://{world.bucket}/{key}"})


def tag(world, tags):
    world.do("s3tables", "tag_resource", resourceArn="$lake", tags=tags)


def put(world, **members):
    world.do("s3", "put_object", **{"Bucket": "$bucket", "Key": "a"} | members)


def begin_put(world, length):
    headers = {"content-length": length, "expect": "100-continue"}
    sent(Request(world.server, "PUT", f"/{world.bucket}/a", headers=headers, payload_hash="UNSIGNED-PAYLOAD").send())


def view_of(world, length):
    sent(rest(world).post(f"namespaces/{world.space}/views", view_definition("v" * length)))


def presigned_for(world, seconds):
    sent(send_unsigned(world.server, "GET", presign(world.server, "GET", f"/{world.bucket}", expires=seconds)))


def namespace_with(world, length):
    sent(rest(world).post("namespaces", {"namespace": [f"n{length}"], "properties": {"a": "x" * (length - 8)}}))


def replicate_to(world, number):
    arns = [world.do("s3tables", "create_table_bucket", name=world.name())["arn"] for _ in range(number)]
    rules = [{"destinations": [{"destinationTableBucketARN": arn} for arn in arns]}]
    version = {"versionToken": world.version} if hasattr(world, "version") else {}
    rule = {"role": "$replicator", "rules": rules}
    reply = world.do("s3tables", "put_table_bucket_replication", **s3tables.LAKE, configuration=rule, **version)
    world.version = reply["versionToken"]


def register_packed(world, length):
    text = json.dumps(bare_metadata(f"s3://{world.bucket}/{length}")).encode().ljust(length)
    put(world, Key=(key := f"{length}/metadata/0.gz.metadata.json"), Body=gzip.compress(text, 1))
    table = {"name": f"t{length}", "metadata-location": f"s3://{world.bucket}/{key}"}
    sent(rest(world).post(f"namespaces/{world.space}/register", table))


def grow_view(world, length):
    for name in names(8):
        update = set_properties(**{name: "x" * (length // 8)})
        sent(rest(world).post(f"namespaces/{world.space}/views/{world.view}", {"updates": [update]}))


def offer_promoted(world, times):
    held = peer.DELIVERY["position"]
    offer = peer.OFFER | {"history": [{"id": name, "held": held, "at_ms": 0} for name in names(times)]}
    sent(peer.send("OpenReplica", world.server, ROOT.keys, fill({"offer": offer}, world)))


def begin_step(world, length):
    headers, path = {"content-length": length, "expect": "100-continue"}, "/firn/replication/AdvanceReplica"
    sent(Request(world.server, "POST", path, headers=headers, service=peer.SERVICE).send())


LIMITS = [
    size("Request line and headers", 64 * KIB, head_of),
    size("JSON or XML body", 16 * MIB, lambda w, n: commit_text(w, json.dumps(change()).ljust(n))),
    size("JSON nesting | 128", 128, nested_body),
    size("XML", 16, lambda w, n: delete_with(w, "<a>" * (n - 1) + "</a>" * (n - 1))),
    size("XML", 200_000, lambda w, n: delete_with(w, "<a/>" * (n - 6))),
    size("A signature's age", 604_800, presigned_for),
    size("Bucket name", 63, lambda w, n: w.do("s3tables", "create_table_bucket", name=w.new.ljust(n, "x"))),
    size("Bucket name", 63, lambda w, n: sent(Request(w.server, "PUT", "/" + quote(w.new.ljust(n, "x"))).send())),
    size("Table, view or", 255, lambda w, n: glue_table(w, "t" * n)),
    size("Table, view or", 255, view_of),
    size("Table, view or", 255, lambda w, n: sent(rest(w).post("namespaces", {"namespace": ["n" * n]}))),
    size("A namespace's properties", 256 * KIB, namespace_with),
    about("Glue's parameters", 256 * KIB, lambda w, n: glue_table(w, f"t{n}", Parameters={"a": "x" * n})),
    size("A table's metadata", 512 * MIB, register_packed),
    about("A view's metadata", 64 * MIB, grow_view),
    size("A Hive type", 32, lambda w, n: glue_table(w, f"t{n}", "array<" * n + "int" + ">" * n)),
    size(
        "Entries in one of Glue's",
        100,
        lambda w, n: w.do("glue", "batch_delete_table", **glue.DATABASE, TablesToDelete=names(n)),
    ),
    size(
        "Entries in one of Glue's", 20, lambda w, n: w.do("glue", "batch_get_table_optimizer", Entries=[glue.ENTRY] * n)
    ),
    size("A table's location", 900, located),
    count("Tags", 50, lambda w, n: tag(w, {f"k{n}": ""})),
    size("Tags", 128, lambda w, n: tag(w, {"k" * n: ""})),
    size("Tags", 256, lambda w, n: tag(w, {"k": "値" * n})),
    size("Tables in one commit", 100, commit_to_tables),
    size("Updates to a table", 10_000, lambda w, n: commit_text(w, json.dumps(change(*[set_properties(a="b")] * n)))),
    size("Object key", 1024, lambda w, n: put(w, Key="k" * n)),
    size("User metadata", 2 * KIB, lambda w, n: put(w, Metadata={"a": "x" * (n - 1)})),
    size("One PUT", 5 * GIB, begin_put),
    size(
        "Parts",
        10_000,
        lambda w, n: w.do("s3", "upload_part", Bucket="$bucket", Key="$new", UploadId="$upload", PartNumber=n),
    ),
    size(
        "Keys in a batch delete",
        1000,
        lambda w, n: w.do("s3", "delete_objects", Bucket="$bucket", Delete={"Objects": [{"Key": k} for k in names(n)]}),
    ),
    size("Destinations of a rule", 20, replicate_to),
    size("Metadata that is new to a replica", 384 * MIB, begin_step),
    size("Promotions", 1000, offer_promoted),
]
