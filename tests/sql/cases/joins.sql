SELECT * FROM (VALUES (1, 'a'), (2, 'b'), (NULL, 'c')) l(k, x) JOIN (VALUES (BIGINT '2', 'd'), (3, 'e'), (NULL, 'f')) r(k, y) ON l.k = r.k
SELECT * FROM (VALUES (1, 'a'), (2, 'b'), (NULL, 'c')) l(k, x) LEFT JOIN (VALUES (BIGINT '2', 'd'), (3, 'e'), (NULL, 'f')) r(k, y) ON l.k = r.k AND x = 'b'
SELECT * FROM (VALUES (1, 'a'), (2, 'b'), (NULL, 'c')) l(k, x) RIGHT OUTER JOIN (VALUES (BIGINT '2', 'd'), (3, 'e'), (NULL, 'f')) r(k, y) ON l.k < r.k
SELECT * FROM (VALUES (1, 'a'), (2, 'b'), (NULL, 'c')) l(k, x) FULL JOIN (VALUES (BIGINT '2', 'd'), (3, 'e'), (NULL, 'f')) r(k, y) ON l.k = r.k OR x = 'c'
SELECT * FROM (VALUES (1, 'a'), (2, 'b'), (NULL, 'c')) l(k, x) INNER JOIN (VALUES (BIGINT '2', 'd'), (3, 'e'), (NULL, 'f')) r(k, y) ON l.k IS NOT DISTINCT FROM r.k
SELECT * FROM (VALUES (1, 'a'), (2, 'b'), (NULL, 'c')) l(k, x) LEFT JOIN (VALUES (BIGINT '2', 'd'), (3, 'e'), (NULL, 'f')) r(k, y) ON l.k = r.k AND r.k IN (SELECT 2)
SELECT * FROM (VALUES (1, 'a'), (2, 'b'), (NULL, 'c')) l(k, x) JOIN (VALUES (BIGINT '2', 'd'), (3, 'e'), (NULL, 'f')) r(k, y) ON EXISTS (SELECT 1 WHERE l.k = r.k)
SELECT l.k FROM (VALUES nan(), 0e0) l(k) JOIN (VALUES nan(), -0e0) r(k) ON l.k = r.k
SELECT * FROM (VALUES 1) l(k) JOIN (VALUES 1) r(k) ON 1
SELECT * FROM (VALUES 1) l(k) JOIN (VALUES 1) r(k) ON count(*) = 1
-- A comma binds more loosely than JOIN, and joins may nest without brackets.
SELECT * FROM (VALUES 1, 2) a(x), (VALUES 3) b(y) RIGHT JOIN (VALUES 4) c(z) ON y = z
SELECT * FROM (VALUES 1) a(x), (VALUES 3) b(y) JOIN (VALUES 4) c(z) ON x = z
SELECT * FROM (VALUES 1, 2) a(x) LEFT JOIN (VALUES 1, 2) b(y) JOIN (VALUES 2) c(z) ON y = z ON x = y
-- USING
SELECT * FROM (VALUES (1, 'a'), (2, 'b'), (NULL, 'c')) l(k, x) JOIN (VALUES (BIGINT '2', 'd'), (3, 'e'), (NULL, 'f')) r(k, y) USING (k)
SELECT * FROM (VALUES (1, 'a'), (2, 'b'), (NULL, 'c')) l(k, x) LEFT JOIN (VALUES (BIGINT '2', 'd'), (3, 'e'), (NULL, 'f')) r(k, y) USING (k)
SELECT * FROM (VALUES (1, 'a'), (2, 'b'), (NULL, 'c')) l(k, x) RIGHT JOIN (VALUES (BIGINT '2', 'd'), (3, 'e'), (NULL, 'f')) r(k, y) USING (k)
SELECT * FROM (VALUES (1, 'a'), (2, 'b'), (NULL, 'c')) l(k, x) FULL JOIN (VALUES (BIGINT '2', 'd'), (3, 'e'), (NULL, 'f')) r(k, y) USING (k) FULL JOIN (VALUES 3, 4.5) m(k) USING (k)
SELECT l.*, k, count(*) FROM (VALUES (1, 'a'), (2, 'b'), (NULL, 'c')) l(k, x) FULL JOIN (VALUES (BIGINT '2', 'd'), (3, 'e'), (NULL, 'f')) r(k, y) USING (k) GROUP BY k, x
SELECT * FROM (VALUES 1, 2) a(z) LEFT JOIN ((VALUES 1) l(k) FULL JOIN (VALUES 5) r(k) USING (k)) ON z = k
SELECT * FROM (VALUES (1, 2, 3)) l(a, b, c) JOIN (VALUES (2, 4, 1)) r(b, d, a) USING (b, a)
SELECT l.k FROM (VALUES (1, 'a'), (2, 'b'), (NULL, 'c')) l(k, x) JOIN (VALUES (BIGINT '2', 'd'), (3, 'e'), (NULL, 'f')) r(k, y) USING (k)
SELECT * FROM (VALUES (1, 'a'), (2, 'b'), (NULL, 'c')) l(k, x) JOIN (VALUES (BIGINT '2', 'd'), (3, 'e'), (NULL, 'f')) r(k, y) USING (x)
SELECT * FROM (VALUES (1, 'a'), (2, 'b'), (NULL, 'c')) l(k, x) JOIN (VALUES (BIGINT '2', 'd'), (3, 'e'), (NULL, 'f')) r(k, y) USING (k, k)
SELECT * FROM (VALUES 1) l(k) JOIN (VALUES 'a') r(k) USING (k)
-- LATERAL
SELECT * FROM (VALUES 1, 2) t(x), LATERAL (SELECT x + 1 y) u, LATERAL (SELECT x * y z)
SELECT * FROM (VALUES 1, 2) t(x) LEFT JOIN LATERAL (SELECT y FROM (VALUES 2, 3) u(y) WHERE y = x) ON true
SELECT * FROM (VALUES 1, 2) t(x) LEFT JOIN LATERAL (SELECT y FROM (VALUES 2, 3) u(y) WHERE y > x) ON x + y = 5
SELECT * FROM (VALUES 1, 5) t(x), LATERAL (SELECT count(*), max(y) FROM (VALUES 2, 3) u(y) WHERE y > x)
SELECT * FROM (VALUES 1, 2) t(x), LATERAL (SELECT y FROM (VALUES (1, 7), (1, 8)) u(k, y) WHERE k = x ORDER BY y DESC LIMIT 1)
SELECT * FROM (VALUES 1, 2) t(x), LATERAL (SELECT t.*)
SELECT * FROM (VALUES 1) t(x) RIGHT JOIN LATERAL (SELECT x y) ON true
SELECT * FROM (VALUES 1) t(x), (SELECT x)
-- UNNEST
SELECT * FROM UNNEST(ARRAY[1, 2], ARRAY['a'], CAST(NULL AS array(date))) WITH ORDINALITY
SELECT * FROM UNNEST(MAP(ARRAY['a', 'b'], ARRAY[1, NULL]), ARRAY[1.5, 2.5, 3.5]) t(k, v, n)
SELECT y, x FROM UNNEST(CAST(ARRAY[ROW(1, 'a'), NULL] AS array(row(x int, y varchar))))
SELECT * FROM UNNEST(ARRAY[ROW(1, ROW(2, 3))]) WITH ORDINALITY t(a, b, n)
SELECT * FROM UNNEST(ARRAY[ROW(1, 2)]) t(a)
SELECT * FROM UNNEST(ARRAY[]) t(a)
SELECT * FROM UNNEST(1)
SELECT * FROM UNNEST(NULL)
SELECT id, e, n FROM (VALUES (1, ARRAY[7, 7]), (1, ARRAY[7, 7]), (2, ARRAY[]), (3, NULL)) t(id, a), UNNEST(a) WITH ORDINALITY u(e, n)
SELECT id, e, n FROM (VALUES (1, ARRAY[7, 8]), (2, ARRAY[]), (3, NULL)) t(id, a) LEFT JOIN UNNEST(a) WITH ORDINALITY u(e, n) ON true
SELECT count(*) FROM (VALUES ARRAY[7, 8], ARRAY[], NULL) t(a) LEFT JOIN UNNEST(a) u(e) ON true
SELECT e FROM (VALUES ARRAY[ARRAY[1], ARRAY[2, 3]]) t(a) CROSS JOIN UNNEST(a) u(b) CROSS JOIN UNNEST(transform(b, x -> x + cardinality(a))) v(e)
SELECT (SELECT sum(e) FROM UNNEST(a) u(e)) FROM (VALUES ARRAY[1, 2], ARRAY[]) t(a)
SELECT * FROM (VALUES 1) t(x) FULL JOIN UNNEST(ARRAY[2]) u(e) ON true
SELECT * FROM (VALUES 1) t(x) RIGHT JOIN UNNEST(ARRAY[x]) u(e) ON true
SELECT * FROM (VALUES 1) t(x), UNNEST(array_agg(x))
