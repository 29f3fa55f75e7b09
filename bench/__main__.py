"""The command line."""

import argparse
import signal
import sys
import tempfile
from pathlib import Path

from bench import machine
from bench.errors import BenchError
from bench.report import Report
from bench.rows import ONLY_ON_REQUEST, ROWS
from bench.run import SUBJECTS, Run
from bench.servers import seaweedfs

BINARY = Path(__file__).resolve().parent.parent / "build" / "firn"
SCRATCH = Path("/var/tmp")  # Unlike /tmp, it is on a disk nearly everywhere.
DESCRIPTION = """\
Measures Firn beside its peers, with the same client and the same work, and checks
the results. Servers listen on loopback and start on empty temporary folders.
A missed target is only reported; an error or a wrong result gives exit status 1."""
EXAMPLES = """\
examples:
  ./dev bench                              the usual rows, at full size
  ./dev bench commit load --only firn      two rows, without waiting for the peer
  ./dev bench --quick --json > bench.json  a short run, for a program to read"""


def parse_arguments() -> argparse.Namespace:
    rows = "\n".join(f"  {name:<15}{row.SUMMARY}" for name, row in ROWS.items())
    parser = argparse.ArgumentParser(
        prog="./dev bench",
        description=DESCRIPTION,
        epilog=f"rows:\n{rows}\n\n{EXAMPLES}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("rows", nargs="*", metavar="ROW", help=f"the rows to run (default: all but {', '.join(ONLY_ON_REQUEST)})")
    add("--only", choices=SUBJECTS, help="measure one server and leave out the other")
    add("--quick", action="store_true", help="use small sizes, to see that everything works")
    add("--spark", action="store_true", help="also compact and merge with Spark; its first use installs about 3 GB")
    add("--trino", action="store_true", help="also run TPC-H on Trino, which is installed with Spark")
    add("--json", action="store_true", help="print JSON instead of a table")
    add("--firn", type=Path, default=BINARY, metavar="FILE", help="the binary to measure (default: build/firn)")
    add("--scratch", type=Path, default=SCRATCH, metavar="DIR", help="where servers keep data (default: %(default)s)")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.rows if name not in ROWS]:
        parser.error(f"no row is named {unknown[0]}; choose from {', '.join(ROWS)}")
    if machine.file_system(arguments.scratch) in machine.MEMORY_FILE_SYSTEMS:
        parser.error(f"{arguments.scratch} is in memory, where a sync is free; give --scratch a folder on a disk")
    return arguments


def measure_rows(run: Run, names: list[str]) -> Report:
    """A row that fails does not stop the others."""
    peer_versions = {seaweedfs.SeaweedFs.name: seaweedfs.version()} if run.includes("seaweedfs") else {}
    report = Report(machine.describe(run.scratch), peer_versions, run.quick)
    for name in dict.fromkeys(names):
        print(f"bench: {name}", file=sys.stderr)
        try:
            report.figures[name] = ROWS[name].measure(run)
        except BenchError as error:
            print(f"bench: {name} failed: {error}", file=sys.stderr)
            report.failures[name] = str(error)
    return report


def main() -> int:
    arguments = parse_arguments()
    # Unwinding, as for Ctrl-C, stops the servers and removes their data.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        arguments.scratch.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix="firn-bench-", dir=arguments.scratch.resolve()) as scratch:
            run = Run(arguments.firn, Path(scratch), arguments.quick, arguments.only, arguments.spark, arguments.trino)
            report = measure_rows(run, arguments.rows or [name for name in ROWS if name not in ONLY_ON_REQUEST])
    except (BenchError, OSError) as error:
        print(f"bench: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    print(report.as_json() if arguments.json else report.as_text())
    return 1 if report.failures else 0


if __name__ == "__main__":
    sys.exit(main())
