"""Apache Iceberg's REST Compatibility Kit. It runs whole, so a test that starts to pass must leave the lists too."""

import xml.etree.ElementTree as xml

import pytest

from support.engines.java import JVM_FLAGS, jars
from support.server import KEY_ID, SECRET

# What fails on purpose: the reason, the words by which the failure is known, and the tests.
DIFFERENCES = {
    "Names are a-z, 0-9 and _, as in S3 Tables": (
        "use 1 to 255 of a-z, 0-9 and _",
        ["renameView", "renameViewTargetAlreadyExistsAsView", "renameViewUsingDifferentNamespace"],
    ),
    "A view cannot move out of its warehouse": (
        "outside the warehouse",
        ["createAndReplaceViewWithLocation", "createViewWithCustomMetadataLocation", "updateViewLocation"],
    ),
    "The test writes to a file: location through S3FileIO, which fails before the commit is sent": (
        "Invalid S3 URI, cannot determine scheme: file:",
        ["testCompleteCreateOrReplaceTransactionReplace", "testCompleteReplaceTransaction"],
    ),
    "The test moves the metadata file as if it were on the local disk": (
        "java.nio.file.NoSuchFileException",
        ["testLoadTableWithMissingMetadataFile"],
    ),
}

# What the kit skips by itself.
SKIPS = {
    "The kit has no switch for nested namespaces, which tests/clients covers": [
        "testDropNamespaceWithNestedNamespace",
        "testListNestedNamespaces",
    ],
    "A namespace needs a name": [
        "createAndDropEmptyNamespace",
        "listNamespacesWithEmptyNamespace",
        "listTablesInEmptyNamespace",
        "listViewsInEmptyNamespace",
        "namespacePropertiesOnEmptyNamespace",
    ],
    "Names have no dots or slashes": [
        "testNamespaceWithDot",
        "testNamespaceWithSlash",
        "testTableNameWithDot",
        "testTableNameWithSlash",
    ],
    "The kit disables it for every server": ["createTableInUniqueLocation"],
}


@pytest.fixture(scope="module")
def cases(server, s3tables, tmp_path_factory):
    """The <testcase> elements of the kit's report."""
    folder = tmp_path_factory.mktemp("kit")
    properties = {
        "rck.local": "false",
        "rck.requires-namespace-create": "true",
        "rck.overrides-requested-location": "true",
        "uri": f"{server.url}/iceberg",
        "warehouse": s3tables.create_table_bucket(name="kit")["arn"],
        "credential": f"{KEY_ID}:{SECRET}",
        "io-impl": "org.apache.iceberg.aws.s3.S3FileIO",
    }
    libraries = [jar for jar in jars("*.jar") if "iceberg-spark-runtime" not in jar]
    command = ["java", "-Xmx512m", *JVM_FLAGS, "-cp", ":".join(libraries)]
    command += [f"-D{name}={value}" for name, value in properties.items()]
    command += ["org.junit.platform.console.ConsoleLauncher", "execute", f"--reports-dir={folder}"]
    command += [f"--select-class=org.apache.iceberg.rest.RESTCompatibilityKit{of}CatalogTests" for of in ["", "View"]]
    done = server.run(*command, check=False)
    report = folder / "TEST-junit-jupiter.xml"
    assert report.exists(), done.stderr
    return list(xml.parse(report).iter("testcase"))


def outcomes(cases, *tags):
    return {case.get("name").partition("(")[0]: one.text for case in cases for one in case if one.tag in tags}


def test_all_passes_but_the_known_differences(cases):
    failures = outcomes(cases, "failure", "error")
    expected = {name: words for words, names in DIFFERENCES.values() for name in names}
    assert {name: trace[:500] for name, trace in failures.items() if name not in expected} == {}
    assert [name for name, words in expected.items() if words not in failures.get(name, "")] == []


def test_the_whole_kit_ran_but_the_known_skips(cases):
    assert len(cases) == 157
    assert set(outcomes(cases, "skipped")) == {name for names in SKIPS.values() for name in names}
