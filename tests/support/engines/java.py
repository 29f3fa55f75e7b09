"""What the Java engines share."""

import os
from pathlib import Path

# These runs are too short to repay the optimising compiler or a parallel collector.
JVM_FLAGS = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Duser.timezone=UTC"]


def installed(variable):
    assert variable in os.environ, "run these tests with ./dev test --engines"
    return Path(os.environ[variable])


def jars(*patterns):
    """The libraries of tools/environments/pom.xml whose names match."""
    return [str(jar) for pattern in patterns for jar in sorted(installed("ENGINE_JARS").glob(pattern))]
