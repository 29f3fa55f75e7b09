"""Lake Formation's operations: granting, revoking, listing, filters, and who may call them."""

import pytest

from support.access import Principal, allow, make_account, make_role, make_user
from support.checks import refused
from support.grants import Steward, principal, terms
from support.server import ACCOUNT

INVALID, ABSENT, DENIED = "InvalidInputException", "EntityNotFoundException", "AccessDeniedException"


@pytest.fixture
def steward(server, athena):
    athena.run("CREATE TABLE t (id int, note string, secret string)")
    return Steward(server, athena)


@pytest.fixture
def user(server):
    return make_user(server, allow("lakeformation:*"))


@pytest.fixture
def own(server, athena, user):
    """Acts as `user`."""
    return Steward(server, athena, user.keys)


@pytest.fixture
def appoint(steward):
    def put(**offices):
        settings = {office: [principal(who)] for office, who in offices.items()}
        steward.client.put_data_lake_settings(DataLakeSettings=settings)

    yield put
    put()


def test_every_kind_of_grant_is_listed_until_it_is_revoked(steward, user):
    grants = [
        (steward.catalog(), ["CREATE_DATABASE"], []),
        (steward.database(), ["ALTER", "CREATE_TABLE"], ["ALTER"]),
        (steward.all_tables(), ["DESCRIBE"], []),
        (steward.table(), ["ALL"], ["ALL"]),
        (steward.all_but("secret"), ["SELECT"], []),
        (steward.new_filter(), ["SELECT"], ["SELECT"]),
    ]
    for resource, permissions, option in grants:
        steward.grant(user, resource, *permissions, option=option)
    assert sorted(steward.listed(user), key=str) == sorted(grants, key=str)
    assert steward.listed(user, ResourceType="DATABASE") == [grants[1]]
    assert steward.listed(Resource=steward.table()) == grants[3:5]
    assert len(steward.listed(Resource=steward.table(), IncludeRelated="TRUE")) == 3
    assert grants[2] in steward.listed(user, Resource=steward.table())
    for resource, permissions, _ in grants:
        steward.revoke(user, resource, *permissions)
        with refused(INVALID, "No permissions revoked"):
            steward.revoke(user, resource, *permissions)
    assert steward.listed(user) == []


def test_grants_add_up_and_are_revoked_in_parts(steward, user):
    table = steward.table()
    steward.grant(user, table, "SELECT", option=["SELECT"])
    steward.grant(user, table, "INSERT")
    steward.revoke(user, table, option=["SELECT"])
    assert steward.listed(user) == [(table, ["SELECT", "INSERT"], [])]
    steward.grant(user, table, "ALL")
    with refused(INVALID, "holds ALL"):
        steward.revoke(user, table, "SELECT")
    steward.revoke(user, table, "ALL")
    steward.grant(user, steward.columns("id"), "SELECT")
    steward.grant(user, steward.columns("NOTE", "secret"), "SELECT")
    steward.revoke(user, steward.columns("secret"), "SELECT")
    assert steward.listed(user) == [(steward.columns("id", "note"), ["SELECT"], [])]


def test_revoking_columns_takes_the_dropped_ones_too(steward, athena, user):
    steward.grant(user, steward.columns("id", "secret"), "SELECT")
    athena.run("ALTER TABLE t DROP COLUMN secret")
    steward.revoke(user, steward.columns("id"), "SELECT")
    assert steward.listed(user) == []


def test_listings_come_in_pages(server, steward):
    roles = [make_role(server) for _ in range(5)]
    for number, role in enumerate(roles):
        steward.grant(role, steward.new_filter(name=f"f/{number}"), "SELECT")

    def all_pages(call, key, **query):
        page = call(MaxResults=2, **query)
        assert len(page[key]) <= 2
        return page[key] + (
            all_pages(call, key, **query | {"NextToken": page["NextToken"]}) if "NextToken" in page else []
        )

    grants = all_pages(steward.client.list_permissions, "PrincipalResourcePermissions", CatalogId=steward.id)
    assert sorted((one["Principal"] for one in grants), key=str) == sorted(map(principal, roles), key=str)
    filters = all_pages(steward.client.list_data_cells_filter, "DataCellsFilters", **steward.table())
    assert [one["Name"] for one in filters] == [f"f/{number}" for number in range(5)]


def test_each_entry_of_a_batch_stands_alone(steward, user):
    resources = [steward.table("missing"), steward.table(), {"LFTag": {"TagKey": "a", "TagValues": ["b"]}}]
    entries = [{"Id": str(number)} | terms(user, resource, "SELECT") for number, resource in enumerate(resources)]
    for call, left in (steward.client.batch_grant_permissions, 1), (steward.client.batch_revoke_permissions, 0):
        failures = [(one["RequestEntry"], one["Error"]["ErrorCode"]) for one in call(Entries=entries)["Failures"]]
        assert failures == [(entries[0], ABSENT), (entries[2], INVALID)]
        assert len(steward.listed(user)) == left
    with refused(INVALID, "100 entries"):
        steward.client.batch_grant_permissions(Entries=entries * 34)


def test_what_is_not_honoured_is_refused_by_name(server, steward, athena, user):
    athena.run("CREATE VIEW v AS SELECT id FROM t")
    good = terms(user, steward.table(), "SELECT")
    for change, text in [
        ({"Principal": {"DataLakePrincipalIdentifier": "IAM_ALLOWED_PRINCIPALS"}}, "IAM_ALLOWED_PRINCIPALS"),
        ({"Principal": {"DataLakePrincipalIdentifier": "210987654321"}}, "210987654321"),
        ({"Principal": principal(Principal(ACCOUNT, "", f"arn:aws:iam::{ACCOUNT}:user/nobody"))}, "nobody"),
        ({"Resource": {"DataLocation": {"ResourceArn": "arn:aws:s3:::b"}}}, "DataLocation"),
        ({"Resource": {"LFTagPolicy": {"ResourceType": "TABLE"}}}, "LFTagPolicy"),
        ({"Resource": {}}, "exactly one"),
        ({"Resource": steward.database()}, "SELECT is not supported on a database"),
        ({"Resource": steward.all_but("secert")}, "secert"),
        ({"Resource": steward.all_but("id", "note", "secret")}, "at least one column"),
        ({"Resource": steward.columns("id", table="v")}, "view"),
        ({"Resource": steward.all_but(), "Permissions": ["INSERT"]}, "INSERT"),
        ({"Condition": {"Expression": "true"}}, "Condition"),
        ({"Permissions": ["SUPER_USER"]}, "SUPER_USER"),
        ({"Permissions": []}, "empty"),
        ({"PermissionsWithGrantOption": ["DROP"]}, "subset"),
    ]:
        with refused(INVALID, text):
            steward.client.grant_permissions(**good | change)
    with refused(INVALID, "CreateLFTag is not implemented"):
        steward.client.create_lf_tag(TagKey="a", TagValues=["b"])
    with refused(INVALID, "CreateTableDefaultPermissions"):
        steward.client.put_data_lake_settings(DataLakeSettings={"CreateTableDefaultPermissions": []})
    with refused(DENIED):
        Steward(server, athena, make_account(server).keys).grant(user, steward.table(), "SELECT")
    assert steward.listed(user) == []


def test_a_filter_is_created_updated_and_deleted_with_its_grants(steward, user):
    client, name = steward.client, steward.filter_name()
    steward.grant(user, steward.new_filter(), "SELECT")
    assert client.get_data_cells_filter(**name)["DataCellsFilter"] == steward.filter_data() | {"VersionId": "1"}
    with refused("AlreadyExistsException"):
        steward.new_filter()
    for where in "missing = 1", "id = note", "lower(note) = 'a'", "id >":
        with refused(INVALID):
            steward.new_filter(where, name="bad")
    wider = name | {"RowFilter": {"AllRowsWildcard": {}}, "ColumnWildcard": {"ExcludedColumnNames": ["secret"]}}
    client.update_data_cells_filter(TableData=wider | {"VersionId": "1"})
    with refused("ConcurrentModificationException"):
        client.update_data_cells_filter(TableData=wider | {"VersionId": "1"})
    assert wider | {"VersionId": "2"} in client.list_data_cells_filter()["DataCellsFilters"]
    assert len(steward.listed(user)) == 1
    client.delete_data_cells_filter(**name)
    with refused(ABSENT):
        client.get_data_cells_filter(**name)
    steward.new_filter()
    assert steward.listed(user) == []


def test_a_table_takes_a_hundred_filters(steward):
    for number in range(100):
        steward.new_filter(name=str(number))
    with refused("ResourceNumberLimitExceededException"):
        steward.new_filter()


def test_the_grant_option_passes_on_no_more_than_it_covers(server, steward, user, own):
    other = make_role(server)
    steward.grant(user, steward.table(), "INSERT")
    steward.grant(user, steward.all_but("secret"), "SELECT")
    steward.grant(user, steward.columns("id"), "SELECT", option=["SELECT"])
    own.grant(other, own.columns("id"), "SELECT")
    for resource, permission in [
        (own.table(), "SELECT"),
        (own.table(), "INSERT"),
        (own.table("missing"), "SELECT"),
        (own.columns("note"), "SELECT"),
        (own.columns("missing"), "SELECT"),
        (own.all_tables(), "SELECT"),
    ]:
        with refused(DENIED, "grant option"):
            own.grant(other, resource, permission)
    with refused(DENIED):
        own.new_filter()
    steward.grant(user, steward.all_tables(), "SELECT", option=["SELECT"])
    own.grant(other, own.new_filter(), "SELECT")
    own.revoke(other, own.columns("id"), "SELECT")
    assert steward.listed(other) == [({"DataCellsFilter": own.filter_name()}, ["SELECT"], [])]


def test_a_grantee_learns_nothing_hidden_from_the_listings(server, steward, user, own):
    steward.grant(user, steward.all_but("secret"), "SELECT")
    steward.grant(make_role(server), steward.new_filter("secret = 'x'"), "SELECT")
    assert own.listed() == [(own.columns("id", "note"), ["SELECT"], [])]
    assert own.client.list_data_cells_filter()["DataCellsFilters"] == []
    with refused(DENIED):
        own.client.get_data_cells_filter(**own.filter_name())


def test_administrators_grant_and_read_only_ones_look(server, steward, user, own, appoint):
    other = make_role(server)
    appoint(DataLakeAdmins=user)
    settings = steward.client.get_data_lake_settings()["DataLakeSettings"]
    assert settings["DataLakeAdmins"] == [principal(user)]
    steward.client.put_data_lake_settings(DataLakeSettings=settings)
    own.grant(other, own.new_filter(), "SELECT")
    appoint(ReadOnlyAdmins=user)
    assert len(own.listed(other)) == 1
    assert own.client.get_data_cells_filter(**own.filter_name())
    with refused(DENIED):
        own.grant(other, own.table(), "SELECT")
    with refused(DENIED):
        own.client.delete_data_cells_filter(**own.filter_name())
    appoint()
    assert own.listed(other) == []


def test_grants_go_with_their_principal(server, steward):
    role = make_role(server)
    steward.grant(role, steward.table(), "SELECT")
    server.iam().delete_role(RoleName=role.name)
    assert steward.listed(make_role(server, name=role.name)) == []
    assert steward.listed(Resource=steward.table()) == []
