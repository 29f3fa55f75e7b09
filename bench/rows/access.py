"""What authorization and the audit log add to a commit."""

import json
import statistics
import time

from botocore.credentials import Credentials

from bench.catalog import NAMESPACE, Catalog, Json
from bench.client.aws import client, policy
from bench.client.traffic import run_clients
from bench.errors import check_equal
from bench.figures import PER_SECOND, Figure, RatioAtLeast, Reading
from bench.rows.commit import CLIENTS
from bench.run import Run
from bench.table import AppendedTable

SUMMARY = "commits as a user with policies and the audit log, against root with neither (Firn only)"
TARGET = RatioAtLeast(1 / 1.05)
SETTLE_SECONDS = 1  # For the metadata files of the last round to be written.
READ = ["s3tables:GetTable", "s3tables:GetTableMetadataLocation", "s3tables:GetTableData"]
WRITE = ["s3tables:PutTableData", "s3tables:UpdateTableMetadataLocation"]


def measure(run: Run) -> list[Figure]:
    if not run.includes("firn"):
        return []
    rounds, commits = run.size(full=20, quick=2), run.size(full=200, quick=25)
    audit_log = run.scratch / "audit.log"
    with run.firn("--audit-log", str(audit_log)) as guarded_server, run.firn("--audit-log", "off") as open_server:
        guarded, as_root = Catalog(guarded_server), Catalog(open_server)
        team = Team(guarded)
        rates: dict[Catalog, list[float]] = {guarded: [], as_root: []}
        # The difference is smaller than a disk's moods, so the servers take turns.
        for number in range(rounds):
            for catalog in (guarded, as_root) if number % 2 else (as_root, guarded):
                tables = [AppendedTable(catalog, f"sales_{number}_{one}") for one in range(CLIENTS)]
                if catalog is guarded:
                    team.guard(tables)
                rates[catalog].append(_commit_rate(catalog, tables, commits))

    lines = map(json.loads, audit_log.read_text().splitlines())
    audited = sum(line["principal"] == team.writer and line["outcome"] == "done" for line in lines)
    check_equal("commits in the audit log", audited, rounds * CLIENTS * commits)
    label = f"commits with policies and audit, {CLIENTS} tables x {commits}"
    return [Figure(label, PER_SECOND, _median(rates[guarded]), _median(rates[as_root]), "Firn, as root", TARGET)]


def _commit_rate(catalog: Catalog, tables: list[AppendedTable], commits: int) -> float:
    scripts = [[table.next_append() for _ in range(commits)] for table in tables]
    time.sleep(SETTLE_SECONDS)
    seconds = run_clients(catalog.iceberg_port, scripts)
    for table in tables:
        table.check(catalog.load(table.name))
    return len(tables) * commits / seconds


def _median(rates: list[float]) -> Reading:
    low, median, high = statistics.quantiles(rates)
    return Reading(median, f"the middle half of {len(rates)} rounds lay from {low:,.0f} to {high:,.0f}")


def _statement(effect: str, actions: list[str], resource: str, **more: object) -> Json:
    return {"Effect": effect, "Action": actions, "Resource": resource, **more}


class Team:
    """Lets a user commit, under four policies: its own, its group's, the bucket's and the table's."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._s3tables, iam = client(catalog.s3tables_port, "s3tables"), client(catalog.s3tables_port, "iam")
        bucket, tables = catalog.bucket_arn, f"{catalog.bucket_arn}/table/*"
        self.writer: str = iam.create_user(UserName="writer")["User"]["Arn"]
        self._reader = {"AWS": iam.create_user(UserName="reader")["User"]["Arn"]}
        key = iam.create_access_key(UserName="writer")["AccessKey"]
        catalog.commit_key = Credentials(key["AccessKeyId"], key["SecretAccessKey"])

        in_namespace = {"StringEquals": {"s3tables:namespace": NAMESPACE}}
        own = policy(
            _statement("Allow", WRITE, tables, Condition=in_namespace),
            _statement("Allow", ["s3:GetObject", "s3:PutObject"], "arn:aws:s3:::home/${aws:username}/*"),
        )
        iam.put_user_policy(UserName="writer", PolicyName="write", PolicyDocument=own)
        shared = policy(
            _statement("Allow", ["athena:*", "glue:Get*"], "*"),
            _statement("Allow", ["s3tables:Get*", "s3tables:List*"], bucket),
            _statement("Allow", READ, tables),
        )
        iam.create_group(GroupName="analysts")
        iam.add_user_to_group(GroupName="analysts", UserName="writer")
        managed = iam.create_policy(PolicyName="read", PolicyDocument=shared)["Policy"]["Arn"]
        iam.attach_group_policy(GroupName="analysts", PolicyArn=managed)

        outside = {"NotIpAddress": {"aws:SourceIp": ["10.0.0.0/8", "127.0.0.0/8"]}}
        of_bucket = policy(
            _statement("Deny", ["s3tables:*"], tables, Principal="*", Condition=outside),
            _statement("Allow", READ, tables, Principal=self._reader, Condition=in_namespace),
        )
        self._s3tables.put_table_bucket_policy(tableBucketARN=bucket, resourcePolicy=of_bucket)

    def guard(self, tables: list[AppendedTable]) -> None:
        for table in tables:
            name = {"tableBucketARN": self._catalog.bucket_arn, "namespace": NAMESPACE, "name": table.name}
            arn = self._s3tables.get_table(**name)["tableARN"]
            document = policy(
                _statement("Deny", WRITE, arn, Principal=self._reader),
                _statement("Allow", ["s3tables:RenameTable"], arn, Principal={"AWS": self.writer}),
            )
            self._s3tables.put_table_policy(**name, resourcePolicy=document)
