-- Qualifiers, stars, and fields of rows.
SELECT T.A, "a", t."A" FROM (VALUES 1) "T"(a)
SELECT b FROM (VALUES 1) t(a)
SELECT u.a FROM (VALUES 1) t(a)
SELECT a FROM (VALUES 1) t(a), (VALUES 2) u(a)
SELECT a FROM (SELECT 1 a, 2 a)
SELECT * FROM (SELECT 1 a, 2 a)
SELECT 1 a, a + 1
SELECT a b FROM (VALUES 1) t(a) WHERE b = 1
SELECT u.*, *, t.* AS (z) FROM (VALUES 1) t(a), (VALUES ('b', 2.5)) u(b, c)
SELECT z FROM (SELECT t.* AS (y, z) FROM (VALUES (1, 2)) t)
SELECT t.* AS (y) FROM (VALUES (1, 2)) t
SELECT u.* FROM (VALUES 1) t(a)
SELECT t.a.* FROM (VALUES 1) t(a)
SELECT *
SELECT * FROM (VALUES (1, 2)) t(a)
SELECT * FROM (VALUES (1, 2)) t(a, a)
SELECT t.r.*, t.r.x, r.y FROM (SELECT CAST(ROW(1, 'a') AS ROW(x int, y varchar)) r) t
SELECT y FROM (SELECT (CAST(ROW(1, 2) AS ROW(x int, y int))).*)
SELECT ROW(sum(x), row_number() OVER ()).* AS (a, b) FROM (VALUES 1, 2) t(x)
SELECT t.x FROM (SELECT CAST(ROW(1) AS ROW(x int)) t, 2 x) t
SELECT t.x FROM (SELECT CAST(ROW(1) AS ROW(x int)) t) t
SELECT r.z FROM (SELECT CAST(ROW(1) AS ROW(x int)) r)
SELECT (SELECT t.x FROM (SELECT CAST(ROW(1) AS ROW(x int)) t)) FROM (VALUES 2) t(x)
SELECT transform(ARRAY[1], x -> x + t.x + y) FROM (VALUES (10, 100)) t(x, y)
SELECT j.b FROM ((VALUES 1) t(a) CROSS JOIN (VALUES 2) u(b)) j
SELECT t.a FROM ((VALUES 1) t(a) CROSS JOIN (VALUES 2) u(b)) j
SELECT q FROM ((VALUES 1) t(a)) u(q)
SELECT v1, c0, t1.w1 FROM (VALUES (1, 2, 3)) t1(v1, c0, w1)
SELECT 1 FROM (VALUES 1) t(a) WHERE a
SELECT 1 FROM (VALUES 1) t(a) WHERE NULL
-- VALUES
VALUES (1, 'a'), (2.5, 'bcd'), (NULL, NULL)
VALUES ROW(1), ROW(2)
VALUES ROW(ROW(1, 2))
VALUES CAST(ROW(1, 'a') AS ROW(x bigint, y varchar)), (2, 'b')
VALUES (1, 2), NULL
VALUES NULL
VALUES (1, 2), (3)
VALUES 1, 'a'
-- TABLESAMPLE
SELECT count(*) FROM (VALUES 1, 2, 3) t(x) TABLESAMPLE BERNOULLI (100)
SELECT count(x) FROM (VALUES 1, 2, 3) t(x) TABLESAMPLE BERNOULLI (0.0)
SELECT count(*) BETWEEN 2000 AND 3000 FROM UNNEST(sequence(1, 10000)) t(x) TABLESAMPLE BERNOULLI (20 + 5)
SELECT * FROM (VALUES 1) t(x) TABLESAMPLE SYSTEM (101)
SELECT * FROM (VALUES 1) t(x) TABLESAMPLE SYSTEM (x)
