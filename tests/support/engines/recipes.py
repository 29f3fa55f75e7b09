"""The connection recipes of docs/clients.md, filled in for a test's server."""

import re

from support.server import KEY_ID, REGION, REPOSITORY, SECRET


def recipe(heading, server, bucket_arn, keys=(KEY_ID, SECRET)):
    """The first code block under a heading."""
    page = (REPOSITORY / "docs/clients.md").read_text()
    text = re.search(rf"^## {heading}\n.*?```\w+\n(.*?)```", page, re.DOTALL | re.MULTILINE)[1]
    for example, real in {
        "arn:aws:s3tables:us-east-1:123456789012:bucket/lake": bucket_arn,
        "127.0.0.1:8181": f"127.0.0.1:{server.port}",
        "us-east-1": REGION,
        "ACCESS_KEY_ID": keys[0],
        "SECRET_ACCESS_KEY": keys[1],
    }.items():
        text = text.replace(example, real)
    return text
