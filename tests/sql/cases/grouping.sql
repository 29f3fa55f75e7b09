SELECT t.g, sum(v), sum(v) + count(*) FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) GROUP BY G
SELECT (h + 1) * 2, upper(t.g), max(v) FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) GROUP BY t.h + 1, upper(g)
SELECT h + 1, 'k', 2, count(*) FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) GROUP BY 1, 2, 3
SELECT *, count(*) FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) GROUP BY 3, 2, 1
SELECT g, h FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) GROUP BY (g, h), g
SELECT substr(g, 1, 1), count(*) FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) GROUP BY g, 'x', 1 + 0
SELECT transform(ARRAY[h], x -> x + 1), count(*) FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) GROUP BY transform(ARRAY[h], x -> x + 1)
SELECT transform(ARRAY[1], x -> x + h), try(10 / (h - 1)) FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) GROUP BY h
SELECT r.a.b FROM (SELECT CAST(ROW(ROW(1), 2) AS ROW(a ROW(b int), c int)) r) GROUP BY r.a
SELECT r.c FROM (SELECT CAST(ROW(ROW(1), 2) AS ROW(a ROW(b int), c int)) r) GROUP BY r.a
SELECT abs(x), count(*) FROM (VALUES nan(), nan(), 0e0, -0e0, NULL) t(x) GROUP BY x
SELECT x, count(*) FROM (VALUES ARRAY[1, NULL], ARRAY[1, NULL], ARRAY[]) t(x) GROUP BY x
refused: SELECT count(*) FROM (SELECT MAP(ARRAY[1], ARRAY[2]) m) GROUP BY m
SELECT 1 FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) GROUP BY ()
SELECT 1 FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) WHERE false HAVING true
SELECT count(*) FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) WHERE false GROUP BY 'x'
SELECT 1 FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) ORDER BY count(*)
SELECT count(*), sum(1)
SELECT g FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) GROUP BY g HAVING sum(v) > 30 AND g IS NOT NULL
SELECT h FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) GROUP BY h + 1
SELECT 1 + h FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) GROUP BY h + 1
SELECT * FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) GROUP BY g
SELECT g FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) GROUP BY g HAVING v > 1
SELECT g FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) GROUP BY g ORDER BY v
SELECT g AS k FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) GROUP BY k
SELECT sum(v) s FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) HAVING s > 1
SELECT g FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) GROUP BY 2
SELECT count(*) FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) GROUP BY 1
SELECT g FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) WHERE sum(v) > 1
SELECT sum(sum(v)) FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v)
SELECT sum(rank() OVER ()) FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v)
SELECT g FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) GROUP BY g HAVING rank() OVER () = 1
SELECT g FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) GROUP BY g HAVING sum(v)
-- Grouping sets
SELECT g, h, sum(v), count(g), grouping(h, g) FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) GROUP BY CUBE (g, h)
SELECT g, h, sum(v), grouping(g) FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) GROUP BY GROUPING SETS ((g, h), g, (), ())
SELECT g, h, v, count(*) FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) GROUP BY ROLLUP ((g, h), v)
SELECT g, h % 2, count(*) FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) GROUP BY h % 2, ROLLUP (g)
SELECT g, count(*) FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) GROUP BY g, ROLLUP (g)
SELECT g, h, count(*) FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) GROUP BY DISTINCT ROLLUP (g, h), CUBE (g)
SELECT g, CAST(g AS varchar(1)) FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) GROUP BY CAST(g AS varchar(1)), ROLLUP (g)
SELECT g, count(*) FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) WHERE false GROUP BY ROLLUP (g)
SELECT * FROM (SELECT g, sum(v) FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) GROUP BY ROLLUP (g)) WHERE g IS NULL
SELECT g k, sum(v) FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) GROUP BY ROLLUP (g) HAVING grouping(g) = 0 ORDER BY grouping(g), g
SELECT grouping(g) FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) GROUP BY g
SELECT grouping(h) FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) GROUP BY g
SELECT grouping(g) FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v)
SELECT 1 FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) WHERE grouping(g) = 0 GROUP BY g
SELECT 1 FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) GROUP BY ROLLUP (h + 1)
SELECT 1 FROM (VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 40), (NULL, 1, 80)) t(g, h, v) GROUP BY CUBE (g, h, v), CUBE (g, h, v), CUBE (g, h, v), CUBE (g, h, v)
-- Set operations
SELECT 1, 'a' UNION ALL SELECT 2.5, 'bc' UNION ALL SELECT NULL, NULL UNION ALL SELECT 1, 'a'
VALUES 1, 1, NULL UNION VALUES NULL, 2 UNION ALL VALUES 2
VALUES 1, 1, 1, 2, NULL INTERSECT ALL VALUES 1, 1, NULL
VALUES 1, 1, 1, 2, NULL EXCEPT ALL VALUES 1, NULL
VALUES 1, 2, 3, 3 EXCEPT VALUES 1 EXCEPT DISTINCT VALUES 2, 1
VALUES 1 UNION VALUES 2, 3 INTERSECT VALUES 3, 4
VALUES nan(), 1e0 INTERSECT VALUES nan()
SELECT a FROM (SELECT 1 a, 2 b UNION SELECT 1 b, 3 a)
SELECT 1 a UNION SELECT 2 b ORDER BY -a LIMIT 1
SELECT 1 a UNION SELECT 2 b ORDER BY b
SELECT 1 UNION SELECT 1, 2
SELECT 1 UNION SELECT 'a'
