"""Checks that includes point one way, and that the paths named in the docs exist."""

import re
from collections.abc import Iterator
from pathlib import Path

# A folder may include itself and those before it.
LAYERS = [
    "platform/base",
    "platform/http",
    "platform/aws",
    "platform/db",
    "platform/objects",
    "platform/jobs",
    "iceberg/model",
    "iceberg/codec",
    "iceberg/ops",
    "iceberg/data",
    "access",
    "catalog",
    "maintenance",
    "replication",
    "ingest",
    "sql/syntax",
    "sql/types",
    "sql/natives",
    "sql/expressions",
    "sql/queries",
    "sql/engine",
    "sql/cells",
    "sql/statements",
    "sql/trino",
    "sql/executions",
    "client",
    "api",
    "app",
    "cli",
]
# Iceberg knows nothing of AWS, HTTP or the database.
ONLY_FROM = {"iceberg/": ("iceberg/", "platform/base/")}


def includes_of(file: Path) -> list[str]:
    return re.findall(r'^#include "(.+)"', file.read_text(), re.MULTILINE)


def rank(path: str) -> int | None:
    return next((index for index, layer in enumerate(LAYERS) if path.startswith(layer + "/")), None)


def include_problems() -> Iterator[str]:
    for file in sorted(Path("src").rglob("*.[ch]*")):
        path = file.relative_to("src").as_posix()
        own = rank(path)
        if own is None:
            yield f"{file}: is in no layer"
            continue
        allowed = next((folders for prefix, folders in ONLY_FROM.items() if path.startswith(prefix)), ("",))
        for included in includes_of(file):
            theirs = rank(included)
            if theirs is None or theirs > own or not included.startswith(allowed):
                yield f"{file}: may not include {included}"


def documented_path_problems() -> Iterator[str]:
    for page in [Path("README.md"), *sorted(Path("docs").glob("*.md"))]:
        text = page.read_text()
        paths = [Path(path) for path in re.findall(r"`((?:src|tests|tools|bench|docs)/[\w./-]*)`", text)]
        paths += [page.parent / link for link in re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", text)]
        yield from (f"{page}: {path} does not exist" for path in paths if not path.exists())
