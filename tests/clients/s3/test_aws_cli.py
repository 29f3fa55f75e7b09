from support.s3_objects import SMALLEST_PART, etag
from support.wire import open_url


def test_the_cli_syncs_copies_and_removes_a_folder(server, files, tmp_path):
    contents = {"large.bin": SMALLEST_PART * 2, "a b+é.txt": b"small", "empty": b""}
    up, down, root = tmp_path / "up", tmp_path / "down", f"s3://{files.name}"
    up.mkdir()
    for name, content in contents.items():
        (up / name).write_bytes(content)
    server.run("aws", "s3", "sync", up, f"{root}/first")
    server.run("aws", "s3", "mv", "--recursive", f"{root}/first", f"{root}/second")
    assert files.keys() == sorted(f"second/{name}" for name in contents)
    server.run("aws", "s3", "sync", f"{root}/second", down)
    assert {path.name: etag(path.read_bytes()) for path in down.iterdir()} == {
        name: etag(content) for name, content in contents.items()
    }


def test_a_url_that_the_cli_presigns_works(server, files):
    files.put("a b", b"body")
    url = server.run("aws", "s3", "presign", f"s3://{files.name}/a b").stdout.strip()
    assert open_url(server, "GET", url).body == b"body"
