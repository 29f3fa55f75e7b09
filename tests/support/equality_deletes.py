"""Commits equality deletes to an unpartitioned table of version 2, as none of the engines here writes them."""

import uuid
from unittest import mock

import pyarrow as pa
import pyarrow.parquet as pq
from pyiceberg import manifest
from pyiceberg.typedef import Record
from pyiceberg.types import IntegerType, ListType, NestedField, StructType

from support.rest import add_snapshot, ok, set_ref

# PyIceberg would write the ids as longs, which Java cannot read.
IDS = NestedField(135, "equality_ids", ListType(136, IntegerType()), required=False)
DATA_FILE = StructType(*(IDS if one.field_id == IDS.field_id else one for one in manifest.DATA_FILE_TYPE[2].fields))


class DeleteManifestWriter(manifest.ManifestWriterV2):
    def content(self):
        return manifest.ManifestContent.DELETES

    @property
    def _meta(self):
        return super()._meta | {"content": "deletes"}


@mock.patch.dict(manifest.DATA_FILE_TYPE, {2: DATA_FILE})
def delete_ids(rest, loaded, *ids):
    head, io = loaded.current_snapshot(), loaded.io
    snapshot_id, sequence = head.snapshot_id // 2, head.sequence_number + 1
    stem = f"{loaded.location()}/data/{uuid.uuid4()}"
    with io.new_output(f"{stem}.parquet").create() as output:
        pq.write_table(pa.table({"id": ids}, loaded.schema().select("id").as_arrow()), output)
    keys = manifest.DataFile.from_args(
        content=manifest.DataFileContent.EQUALITY_DELETES,
        file_path=f"{stem}.parquet",
        file_format=manifest.FileFormat.PARQUET,
        partition=Record(),
        record_count=len(ids),
        file_size_in_bytes=len(io.new_input(f"{stem}.parquet")),
        equality_ids=[1],
    )
    output = io.new_output(f"{stem}-m0.avro")
    with DeleteManifestWriter(loaded.spec(), loaded.schema(), output, snapshot_id, "deflate") as writer:
        writer.add(manifest.ManifestEntry.from_args(status=manifest.ManifestEntryStatus.ADDED, data_file=keys))
    output = io.new_output(f"{stem}-list.avro")
    with manifest.write_manifest_list(2, output, snapshot_id, head.snapshot_id, sequence, "deflate") as listing:
        listing.add_manifests([writer.to_manifest_file(), *head.manifests(io)])
    members = {"parent_snapshot_id": head.snapshot_id, "manifest_list": output.location}
    snapshot = add_snapshot(snapshot_id, sequence, summary={"operation": "delete"}, **members)
    ok(rest.commit(snapshot, set_ref(snapshot_id), name=loaded.name()[-1]))
