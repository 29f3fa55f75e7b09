import uuid

import pytest

from support.rest import (
    BAD_REQUEST,
    COLUMNS,
    CONFLICT,
    ORDERS,
    add_snapshot,
    append,
    change,
    column,
    error_of,
    identifier,
    main_is,
    ok,
    race,
    requirement,
    set_properties,
    set_ref,
    snapshot_ids,
    struct,
    update,
)

BIG_ID = 2**63 - 25
WIDER = struct(*COLUMNS, column(3, "note", "string"))
BY_CITY = {"source-id": 2, "field-id": 1000, "name": "city", "transform": "identity"}
ORDER = {
    "order-id": 1,
    "fields": [{"source-id": 1, "transform": "identity", "direction": "asc", "null-order": "nulls-last"}],
}
FILE = {"snapshot-id": 1, "statistics-path": "s3://unused/stats", "file-size-in-bytes": 9}
STATISTICS = FILE | {"file-footer-size-in-bytes": 4, "blob-metadata": []}
KEY = {"key-id": "k", "encrypted-key-metadata": "AAAA"}
ADD_SCHEMA = update("add-schema", schema=WIDER)
SET_STATISTICS = update("set-statistics", statistics=STATISTICS)
SET_PARTITION_STATISTICS = update("set-partition-statistics", partition_statistics=FILE)
ADD_KEY = update("add-encryption-key", encryption_key=KEY)


def use_spec(*fields):
    return [update("add-spec", spec={"fields": list(fields)}), update("set-default-spec", spec_id=-1)]


def rows(first, count=10):
    return {"first_row_id": first, "added_rows": count}


# Each step is a commit, and the members that the metadata then has.
STEPS = [
    (append(1, **rows(0)), {"current-snapshot-id": 1}),
    ([ADD_SCHEMA], {"current-schema-id": 0, "last-column-id": 3}),
    ([update("set-current-schema", schema_id=1)], {"current-schema-id": 1}),
    ([update("remove-schemas", schema_ids=[0])], {"schemas": [WIDER | {"schema-id": 1}]}),
    (use_spec(BY_CITY), {"default-spec-id": 1, "last-partition-id": 1000}),
    ([update("remove-partition-specs", spec_ids=[0])], {"partition-specs": [{"spec-id": 1, "fields": [BY_CITY]}]}),
    (
        [update("add-sort-order", sort_order=ORDER), update("set-default-sort-order", sort_order_id=-1)],
        {"default-sort-order-id": 1},
    ),
    (
        [set_properties(a="é"), update("remove-properties", removals=["write.parquet.compression-codec"])],
        {"properties": {"a": "é"}},
    ),
    ([SET_STATISTICS, SET_STATISTICS], {"statistics": [STATISTICS]}),
    ([update("remove-statistics", snapshot_id=1)], {"statistics": []}),
    ([SET_PARTITION_STATISTICS], {"partition-statistics": [FILE]}),
    ([update("remove-partition-statistics", snapshot_id=1)], {"partition-statistics": []}),
    ([ADD_KEY], {"encryption-keys": [KEY]}),
    ([update("remove-encryption-key", key_id="k")], {"encryption-keys": []}),
    ([*append(BIG_ID, 2, **rows(10)), set_ref(1, "v1", "tag"), SET_STATISTICS], {"current-snapshot-id": BIG_ID}),
    ([update("remove-snapshot-ref", ref_name="v1")], {"refs": {"main": {"snapshot-id": BIG_ID, "type": "branch"}}}),
    ([update("remove-snapshots", snapshot_ids=[1, BIG_ID - 1])], {"statistics": [], "current-snapshot-id": BIG_ID}),
    ([update("upgrade-format-version", format_version=3)], {"format-version": 3}),
]


@pytest.mark.parametrize("version", [1, 2, 3])
def test_every_update_has_its_effect_also_when_replayed_after_a_crash(own_server, own_rest, version):
    first = own_rest.create(version=version)["metadata"]
    moved = first["location"] + "/moved"
    last_step = (
        [update("assign-uuid", uuid=first["table-uuid"]), update("set-location", location=moved)],
        {"location": moved},
    )
    for updates, expected in [*STEPS, last_step]:
        metadata = ok(own_rest.commit(*updates))["metadata"]
        assert {name: metadata.get(name, []) for name in expected} == expected, updates
    assert snapshot_ids(metadata) == [BIG_ID]
    own_server.kill()
    own_server.start()
    assert own_rest.load()["metadata"] == metadata


@pytest.mark.parametrize("version", [1, 2, 3])
def test_every_requirement_holds_or_is_a_conflict(rest, version):
    table_uuid = rest.create(version=version)["metadata"]["table-uuid"]
    ok(rest.commit(*append(BIG_ID, 1, **rows(0))))
    numbers = {
        "last-assigned-field-id": 2,
        "current-schema-id": 0,
        "last-assigned-partition-id": 999,
        "default-spec-id": 0,
        "default-sort-order-id": 0,
    }
    true = [
        requirement("table-uuid", uuid=table_uuid),
        main_is(BIG_ID),
        requirement("ref-snapshot-id", ref="other", snapshot_id=None),
    ]
    true += [requirement(name, **{name: value}) for name, value in numbers.items()]
    false = [
        requirement("create"),
        requirement("table-uuid", uuid=str(uuid.uuid4())),
        main_is(None),
        main_is(BIG_ID - 1),
    ]
    false += [requirement("ref-snapshot-id", ref="other", snapshot_id=BIG_ID)]
    false += [requirement(name, **{name: value + 1}) for name, value in numbers.items()]
    for one in false:
        assert error_of(rest.commit(set_properties(bad="1"), requires=[*true, one])) == CONFLICT, one
    assert "bad" not in ok(rest.commit(set_properties(good="1"), requires=true))["metadata"]["properties"]


REFUSALS = {
    "an unknown update": ([update("paint")], BAD_REQUEST),
    "a downgrade": ([update("upgrade-format-version", format_version=2)], BAD_REQUEST),
    "a new UUID": ([update("assign-uuid", uuid=str(uuid.UUID(int=1)))], BAD_REQUEST),
    "an unknown schema": ([update("set-current-schema", schema_id=7)], BAD_REQUEST),
    "no last added spec": ([update("set-default-spec", spec_id=-1)], BAD_REQUEST),
    "removing the current schema": ([update("remove-schemas", schema_ids=[0])], BAD_REQUEST),
    "one partition id for two fields": (
        [*use_spec(BY_CITY), *use_spec(BY_CITY | {"source-id": 1, "name": "id"})],
        BAD_REQUEST,
    ),
    "a ref to nothing": ([set_ref(7)], BAD_REQUEST),
    "main as a tag": ([set_ref(5, kind="tag")], BAD_REQUEST),
    "a location elsewhere": ([update("set-location", location="s3://elsewhere")], BAD_REQUEST),
    "data elsewhere": ([update("set-properties", updates={"write.data.path": "s3://elsewhere"})], BAD_REQUEST),
    "no row ids": ([add_snapshot(6)], BAD_REQUEST),
    "overlapping row ids": ([add_snapshot(6, **rows(9))], CONFLICT),
    "a used sequence number on another branch": ([add_snapshot(6, 5, **rows(10)), set_ref(6, "audit")], CONFLICT),
    "a used snapshot id": ([add_snapshot(5, 6, **rows(10))], CONFLICT),
    "removing a referenced snapshot": ([update("remove-snapshots", snapshot_ids=[5])], CONFLICT),
}


@pytest.mark.parametrize("case", REFUSALS)
def test_a_refused_commit_changes_nothing(rest, case):
    rest.create(version=3)
    before = ok(rest.commit(*append(5, **rows(0))))
    assert (before["metadata"]["last-sequence-number"], before["metadata"]["next-row-id"]) == (5, 10)
    updates, error = REFUSALS[case]
    assert error_of(rest.commit(set_properties(a="b"), *updates)) == error
    assert rest.load() == before


def test_only_a_snapshot_that_replaces_the_table_may_have_a_stale_sequence_number(rest, orders):
    ok(rest.commit(*append(5)))
    restart = update("remove-snapshot-ref", ref_name="main")
    assert error_of(rest.commit(*append(6, 3))) == CONFLICT
    assert error_of(rest.commit(restart, *append(6, 3, parent_snapshot_id=5))) == CONFLICT
    replaced = ok(rest.commit(restart, *append(6, 3)))["metadata"]
    assert (replaced["current-snapshot-id"], replaced["last-sequence-number"]) == (6, 5)


@pytest.mark.parametrize(("version", "remaining"), [(1, [BY_CITY | {"transform": "void"}]), (2, [])])
def test_an_old_spec_may_name_a_dropped_column(rest, s3, version, remaining):
    rest.create(version=version, partition_spec={"fields": [BY_CITY]})
    ok(rest.commit(*use_spec(*remaining)))
    last = ok(rest.commit(update("add-schema", schema=struct(COLUMNS[0])), update("set-current-schema", schema_id=-1)))
    ok(rest.delete(ORDERS), 204)
    assert ok(rest.register(last["metadata-location"]))["metadata"] == last["metadata"]


def test_a_transaction_changes_all_its_tables_or_none(rest):
    def transact(expected):
        changes = [
            change(*append(1), requires=[main_is(head)]) | {"identifier": identifier(name)}
            for name, head in (("a", None), ("b", expected))
        ]
        return rest.post("transactions/commit", {"table-changes": changes})

    before = [rest.create(name) for name in "ab"]
    assert error_of(transact(7)) == CONFLICT
    assert [rest.load(name) for name in "ab"] == before
    ok(transact(None), 204)
    assert [snapshot_ids(rest.load(name)["metadata"]) for name in "ab"] == [[1], [1]]


def test_exactly_one_of_racing_commits_wins(rest, orders):
    statuses = race(lambda number: rest.commit(*append(number + 1), requires=[main_is(None)]).status_code)
    assert sorted(statuses) == [200] + [409] * 7
    assert snapshot_ids(rest.load()["metadata"]) == [statuses.index(200) + 1]
