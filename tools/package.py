"""Builds a relocatable archive and a conda package into dist/. Run through `./dev package`."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import tarfile
import tempfile
import time
from pathlib import Path
from typing import Any

type Record = dict[str, Any]  # Conda's description of a package.

TOOLCHAIN = Path(os.environ["FIRN_TOOLCHAIN"])
DUCKDB = TOOLCHAIN / "lib/libduckdb.so"  # Loaded by name, so the binary does not list it.
DIST = Path("dist")
GLIBC = "__glibc >=2.34"
COMPLETIONS = {
    "bash": "share/bash-completion/completions/firn",
    "fish": "share/fish/vendor_completions.d/firn.fish",
    "zsh": "share/zsh/site-functions/_firn",
}


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def owners_of(libraries: set[str]) -> list[Record]:
    records = (json.loads(file.read_text()) for file in sorted(TOOLCHAIN.glob("conda-meta/*.json")))
    return [record for record in records if any(f"lib/{name}" in record["files"] for name in libraries)]


def install(prefix: Path) -> None:
    """What both kinds of package have."""
    output_of("cmake", "--install", "build", "--prefix", prefix)
    files = {path: output_of("build/firn", "completion", shell) for shell, path in COMPLETIONS.items()}
    files["share/licenses/firn/LICENSE"] = Path("LICENSE").read_text()
    files["share/licenses/firn/console.txt"] = Path("build/console/assets/licenses.txt").read_text()
    for path, text in files.items():
        (prefix / path).parent.mkdir(parents=True, exist_ok=True)
        (prefix / path).write_text(text)


def add_libraries(prefix: Path) -> None:
    found = re.findall(r"=> (\S+)", output_of("ldd", "build/firn", DUCKDB))
    names = {DUCKDB.name} | {Path(path).name for path in found if Path(path).resolve().is_relative_to(TOOLCHAIN)}
    (prefix / "lib").mkdir()
    for name in names:
        shutil.copy(TOOLCHAIN / "lib" / name, prefix / "lib")
    owners = owners_of(names)
    for record in owners:
        texts = Path(record.get("extracted_package_dir", ""), "info/licenses")
        if texts.is_dir():
            shutil.copytree(texts, prefix / "share/licenses" / record["name"])
    lines = [f"{record['name']} {record['version']}: {record.get('license', 'see its source')}\n" for record in owners]
    (prefix / "share/licenses/libraries.txt").write_text("".join(lines))


def without_owner(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    return entry.replace(uid=0, gid=0, uname="", gname="", deep=False)


def build_archive(version: str, scratch: Path) -> Path:
    install(prefix := scratch / f"firn-{version}")
    add_libraries(prefix)
    with tarfile.open(file := DIST / f"{prefix.name}-linux-x86_64.tar.gz", "w:gz", compresslevel=6) as archive:
        archive.add(prefix, prefix.name, filter=without_owner)
    return file


def dependencies() -> list[str]:
    """Later fixes of each library will do. DuckDB must be the same, since Firn reaches into one of its objects."""
    needed = set(re.findall(r"NEEDED.*\[(.+)\]", output_of("x86_64-conda-linux-gnu-readelf", "-d", "build/firn")))
    specs = [GLIBC, "tzdata", *(f"{record['name']} =={record['version']}" for record in owners_of({DUCKDB.name}))]
    for record in owners_of(needed):
        major, minor = f"{record['version']}.0".split(".")[:2]
        is_runtime = record["name"] in ("libgcc", "libstdcxx")
        specs.append(f"{record['name']} >={record['version']}" + ("" if is_runtime else f",{major}.{minor}.*"))
    return specs


def build_conda_package(version: str, scratch: Path) -> Path:
    """In a folder that is a channel, since only a package from a channel brings its dependencies."""
    install(prefix := scratch / "conda")
    files = sorted(file for file in prefix.rglob("*") if file.is_file())
    record = {"name": "firn", "version": version, "build": "0", "build_number": 0, "subdir": "linux-64"}
    record |= {"license": "Apache-2.0", "depends": dependencies(), "timestamp": int(time.time() * 1000)}
    paths = [
        {"_path": str(file.relative_to(prefix)), "path_type": "hardlink", **digest_of(file, "size_in_bytes")}
        for file in files
    ]
    (prefix / "info").mkdir()
    (prefix / "info/index.json").write_text(json.dumps(record))
    (prefix / "info/paths.json").write_text(json.dumps({"paths": paths, "paths_version": 1}))

    package = DIST / f"channel/linux-64/firn-{version}-0.tar.bz2"
    package.parent.mkdir(parents=True)
    with tarfile.open(package, "w:bz2") as archive:
        for file in [*prefix.glob("info/*"), *files]:
            archive.add(file, file.relative_to(prefix), filter=without_owner)
    for subdir, packages in ("linux-64", {package.name: record | digest_of(package, "size")}), ("noarch", {}):
        (DIST / "channel" / subdir).mkdir(exist_ok=True)
        (DIST / "channel" / subdir / "repodata.json").write_text(
            json.dumps({"info": {"subdir": subdir}, "packages": packages})
        )
    return package


def digest_of(file: Path, size_key: str) -> Record:
    content = file.read_bytes()
    return {"sha256": hashlib.sha256(content).hexdigest(), size_key: len(content)}


def main() -> None:
    version = output_of("build/firn", "--version").split()[1]
    shutil.rmtree(DIST, ignore_errors=True)
    DIST.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        for build in build_archive, build_conda_package:
            print(build(version, Path(scratch)))


if __name__ == "__main__":
    main()
