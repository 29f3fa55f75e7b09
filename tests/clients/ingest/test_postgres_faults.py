import random
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import psycopg
import pytest

TABLES = {"keyed": "id, n, body", "loose": "id, n"}


def random_change(rng):
    key, other, number = rng.randrange(300), rng.randrange(300), rng.randrange(10**6)
    body = rng.randbytes(rng.choice([1, 3000])).hex()
    changes = {
        f"INSERT INTO keyed VALUES ({key}, {number}, '{body}') ON CONFLICT (id) DO UPDATE SET body = '{body}'": 300,
        f"UPDATE keyed SET n = n + 1 WHERE id BETWEEN {key} AND {key + 5}": 200,
        f"UPDATE keyed SET id = {other} WHERE id = {key} AND NOT EXISTS (SELECT FROM keyed WHERE id = {other})": 100,
        f"DELETE FROM keyed WHERE id = {key}": 100,
        f"INSERT INTO loose VALUES ({key % 20}, {other % 3})": 200,
        f"UPDATE loose SET n = {other % 3} WHERE id = {key % 20}": 30,
        f"DELETE FROM loose WHERE ctid = (SELECT min(ctid) FROM loose WHERE id = {key % 20})": 100,
        "TRUNCATE loose": 1,
    }
    return rng.choices(list(changes), changes.values())[0]


def keep_changing(db, rng, stop):
    while not stop.wait(0.003):
        changes = "; ".join(random_change(rng) for _ in range(rng.randint(1, 5)))
        try:
            db.run(f"BEGIN; {changes}; {rng.choice(['COMMIT'] * 9 + ['ROLLBACK'])}")
        except psycopg.OperationalError:
            db.session.close()


@pytest.mark.parametrize("seed", range(2))
def test_the_tables_equal_the_source_after_crashes_of_either_side(target, db, postgres, seed):
    db.run("CREATE TABLE keyed (id int PRIMARY KEY, n int, body text)")
    db.run("CREATE TABLE loose (id int, n int); ALTER TABLE loose REPLICA IDENTITY FULL")
    rng, stop = random.Random(seed), Event()
    with ThreadPoolExecutor(1) as pool:
        changing = pool.submit(keep_changing, db, random.Random(seed), stop)
        try:
            time.sleep(0.3)
            target.follow(db.arn)
            for turn in range(8):
                time.sleep(rng.random())
                if turn % 4 == 3:
                    postgres.crash()
                    postgres.start()
                else:
                    target.server.kill()
                    target.server.start()
                target.firn("maintain", rng.choice(list(TABLES)))
        finally:
            stop.set()
        changing.result()
    for table, columns in TABLES.items():
        query = f"SELECT {columns} FROM {table} ORDER BY {columns}"
        target.shows(query, db.run(query))
        assert sorted(tuple(row.values())[:-1] for row in target.scan(table)) == db.run(query)
        target.firn("check", table)
    assert target.reloads() == []
