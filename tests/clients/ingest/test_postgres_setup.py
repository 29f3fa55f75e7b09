"""Connections, the choice of tables, and what an integration leaves at the source."""

import pytest

from bench.servers.postgres import PASSWORD
from support.checks import eventually, refused

TWO_TABLES = "CREATE TABLE a (id int PRIMARY KEY); CREATE TABLE b (id int); INSERT INTO a VALUES (1)"


def test_a_connection_needs_an_allowed_host_and_keeps_its_password_secret(target, db, postgres):
    glue, given = target.glue, postgres.connection_input(db.name)
    shown = glue.get_connection(Name=db.name)["Connection"]
    assert shown["ConnectionProperties"] | {"PASSWORD": PASSWORD} == given["ConnectionProperties"]
    assert glue.get_connections()["ConnectionList"] == [shown]
    files = [path for path in target.server.data.parent.rglob("*") if path.is_file()]
    assert [
        path for path in files if b"a \\ secret" in path.read_bytes() or b"a \\\\ secret" in path.read_bytes()
    ] == []
    with refused("AlreadyExistsException"):
        glue.create_connection(ConnectionInput=given)

    def update(**properties):
        changed = given | {"ConnectionProperties": given["ConnectionProperties"] | properties}
        glue.update_connection(Name=db.name, ConnectionInput=changed)

    db.run("CREATE TABLE a (id int PRIMARY KEY)")
    with refused("InvalidInputException", "has not allowed 127.0.0.1:1; see the setting postgres-hosts"):
        update(PORT="1")
    # Only a name, although libpq could read it as settings.
    update(DATABASE=f"dbname={db.name}")
    with refused("ValidationException", "does not exist"):
        target.integrate(db.arn)
    update(PASSWORD="wrong")
    with refused("ValidationException", "password authentication failed"):
        target.integrate(db.arn)
    update(JDBC_ENFORCE_SSL="true")
    with refused("ValidationException", "SSL"):
        target.integrate(db.arn)
    update(DATABASE="other", JDBC_CONNECTION_URL=f"jdbc:postgresql://{postgres.address}/{db.name}")
    arn = target.follow(db.arn)
    with refused("InvalidInputException", arn):
        glue.delete_connection(ConnectionName=db.name)
    target.remove(arn)
    glue.delete_connection(ConnectionName=db.name)
    with refused("EntityNotFoundException"):
        glue.get_connection(Name=db.name)


def test_a_table_without_replica_identity_is_refused_by_name(target, db):
    db.run(TWO_TABLES)
    with refused("ValidationException", r"no replica identity.*public\.b"):
        target.integrate(db.arn)
    assert db.slots() == []
    arn = target.follow(db.arn, DataFilter="include: *.*.*, exclude: public.b")
    db.run("CREATE TABLE c (id int); INSERT INTO c VALUES (1); DELETE FROM c")
    assert "public.c" in target.reaches(arn, "NEEDS_ATTENTION")
    db.run("INSERT INTO a VALUES (2)")
    target.shows("SELECT count(*) FROM a", [(2,)])
    db.run("DROP TABLE c")
    target.reaches(arn, "ACTIVE")


@pytest.mark.slow
def test_a_database_gives_a_thousand_tables(target, db):
    db.run("".join(f"CREATE TABLE t{number} (id int PRIMARY KEY);" for number in range(1001)))
    db.run("INSERT INTO t999 VALUES (1)")
    with refused("ValidationException", "over 1000 tables"):
        target.integrate(db.arn)
    target.follow(db.arn, DataFilter="include: *.*.*, exclude: public.t1000")
    target.shows("SELECT id FROM t999", [(1,)])


def test_a_new_filter_moves_the_ownership_and_keeps_the_old_table(target, db):
    db.run(f"{TWO_TABLES}; ALTER TABLE b REPLICA IDENTITY FULL; INSERT INTO b VALUES (2)")
    arn = target.follow(db.arn, DataFilter="include: a")
    with refused("ConflictException", arn):
        target.integrate(db.arn)
    target.glue.modify_integration(IntegrationIdentifier=arn, DataFilter="include: b")
    target.shows("SELECT id FROM b", [(2,)])
    assert target.athena.rows("SELECT id FROM a") == [(1,)]
    db.run("INSERT INTO a VALUES (3)")
    target.follow(db.arn, DataFilter="include: a")
    assert target.athena.rows("SELECT id FROM a ORDER BY id") == [(1,), (3,)]


def test_a_single_sync_needs_no_identity_and_no_slot(target, db):
    db.run(f"{TWO_TABLES}; INSERT INTO b VALUES (2), (2)")
    target.follow(db.arn, IntegrationConfig={"ContinuousSync": False})
    assert target.athena.rows("SELECT a.id, b.id FROM a, b") == [(1, 2), (1, 2)]
    assert db.slots() == []


def test_changes_arrive_at_each_interval(target, db):
    db.run(TWO_TABLES)
    target.follow(db.arn, DataFilter="include: a", IntegrationConfig={"RefreshInterval": "1s"})
    for number in 2, 3:
        db.run("UPDATE a SET id = id + 1")
        target.shows("SELECT id FROM a", [(number,)])
    assert target.reloads() == []


def test_the_slot_moves_while_its_tables_rest_and_goes_with_the_integration(target, db):
    db.run(TWO_TABLES)
    arn = target.follow(db.arn, DataFilter="include: a")
    db.run("INSERT INTO b VALUES (1)")
    [(end,)] = db.run("SELECT pg_current_wal_lsn()")
    passed = "SELECT 1 FROM pg_replication_slots WHERE database = current_database() AND confirmed_flush_lsn >= %s"
    eventually(lambda: db.run(passed, end))
    assert len(target.table("a").snapshots()) == 1
    target.remove(arn)
    assert db.slots() == db.run("SELECT pubname FROM pg_publication") == []
    assert target.athena.rows("SELECT id FROM a") == [(1,)]


def test_an_integration_whose_source_is_gone_can_be_deleted_on_the_second_try(target, db, postgres):
    db.run(TWO_TABLES)
    arn = target.follow(db.arn, DataFilter="include: a")
    postgres.crash()
    try:
        assert "PostgreSQL" in target.reaches(arn, "NEEDS_ATTENTION")
        target.glue.delete_integration(IntegrationIdentifier=arn)
        eventually(lambda: target.reaches(arn, "DELETING"))
        with refused("InvalidIntegrationStateFault"):
            target.glue.modify_integration(IntegrationIdentifier=arn, Description="Too late")
        target.remove(arn)
    finally:
        postgres.start()
        db.session.close()


def test_a_lost_slot_causes_a_new_copy(target, db):
    db.run(TWO_TABLES)
    target.follow(db.arn, DataFilter="include: a")
    target.server.kill()
    db.release_slots()
    db.run("UPDATE a SET id = 2")
    target.server.start()
    target.shows("SELECT id FROM a", [(2,)])
    assert target.reloads() == ["the replication slot is gone"]


def test_rows_that_a_policy_would_hide_are_an_error(target, db, postgres):
    db.run(f"CREATE ROLE {db.name} LOGIN REPLICATION PASSWORD 'reader'")
    db.run(f"{TWO_TABLES}; GRANT SELECT ON a TO {db.name}; ALTER TABLE a ENABLE ROW LEVEL SECURITY")
    given = postgres.connection_input(db.name)
    given["ConnectionProperties"] |= {"USERNAME": db.name, "PASSWORD": "reader"}
    target.glue.update_connection(Name=db.name, ConnectionInput=given)
    arn = target.integrate(db.arn, DataFilter="include: a", IntegrationConfig={"ContinuousSync": False})
    assert "row-level security" in target.reaches(arn, "NEEDS_ATTENTION")


def test_a_key_that_does_not_fit_fails_the_integration_and_frees_the_log(target, db):
    db.run("CREATE TABLE a (day date PRIMARY KEY)")
    arn = target.follow(db.arn)
    db.run("INSERT INTO a VALUES ('infinity')")
    assert "the key infinity of a does not fit" in target.reaches(arn, "FAILED")
    eventually(lambda: not db.slots())
    db.run("UPDATE a SET day = '9999-12-31'")
    target.glue.modify_integration(IntegrationIdentifier=arn, Description="Mended")
    target.shows("SELECT year(day) FROM a", [(9999,)])
