"""A working call for each of the server's operations, and the actions that it needs.

To add an operation, add a row to its protocol's module. In its texts, `$table` stands for that attribute of `World`.
"""

from support.walk import athena, glue, iam, iceberg, ingest, lakeformation, others, peer, s3, s3tables

ROWS = [
    row
    for module in (s3tables, iceberg, s3, glue, athena, iam, lakeformation, peer, ingest, others)
    for row in module.ROWS
]
