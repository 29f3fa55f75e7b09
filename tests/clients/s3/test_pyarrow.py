import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyarrow.fs import FileSelector, FileType, S3FileSystem

from support.s3_objects import SMALLEST_PART, etag
from support.server import KEY_ID, REGION, SECRET


@pytest.fixture(scope="module")
def filesystem(server):
    return S3FileSystem(access_key=KEY_ID, secret_key=SECRET, region=REGION, endpoint_override=server.url)


def test_a_partitioned_dataset_reads_back(filesystem, bucket):
    rows = pa.table({"id": [1, 2, 3], "city": ["São Paulo", "a/b", "50%+"]})
    pq.write_to_dataset(rows, f"{bucket}/set", partition_cols=["city"], filesystem=filesystem)
    assert pq.read_table(f"{bucket}/set", filesystem=filesystem).sort_by("id").to_pylist() == rows.to_pylist()


@pytest.mark.parametrize("repeats", [0, 3], ids=["empty", "several parts"])
def test_a_stream_is_stored_whole(filesystem, files, repeats):
    with filesystem.open_output_stream(f"{files.name}/key") as stream:
        for _ in range(repeats):
            stream.write(SMALLEST_PART)
    assert etag(files.read("key", ChecksumMode="ENABLED")) == etag(SMALLEST_PART * repeats)


def test_folders_can_be_made_walked_and_removed(filesystem, files):
    filesystem.create_dir(f"{files.name}/top/empty")
    files.put("top/old", b"body")
    filesystem.move(f"{files.name}/top/old", f"{files.name}/top/new")
    found = filesystem.get_file_info(FileSelector(f"{files.name}/top", recursive=True))
    assert {info.base_name: info.type for info in found} == {"empty": FileType.Directory, "new": FileType.File}
    filesystem.delete_dir(f"{files.name}/top")
    assert files.keys() == []
