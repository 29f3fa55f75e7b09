SELECT a FROM (VALUES (1, 30), (2, NULL), (3, 10), (4, 10)) t(a, b) ORDER BY b, a DESC
SELECT a FROM (VALUES (1, 30), (2, NULL), (3, 10), (4, 10)) t(a, b) ORDER BY b DESC, 1
SELECT a FROM (VALUES (1, 30), (2, NULL), (3, 10), (4, 10)) t(a, b) ORDER BY b ASC NULLS FIRST, a
SELECT x FROM (VALUES 1e0, nan(), NULL, infinity(), -infinity()) t(x) ORDER BY x DESC
SELECT x FROM (VALUES 'b', 'B', 'é', '', '😀', 'ｚ') t(x) ORDER BY x
SELECT -a AS a FROM (VALUES (1, 30), (2, NULL), (3, 10), (4, 10)) t(a, b) ORDER BY a
SELECT -a AS a FROM (VALUES (1, 30), (2, NULL), (3, 10), (4, 10)) t(a, b) ORDER BY t.a
SELECT -a AS a FROM (VALUES (1, 30), (2, NULL), (3, 10), (4, 10)) t(a, b) ORDER BY -a
SELECT a AS b, b AS a FROM (VALUES (1, 30), (2, NULL), (3, 10), (4, 10)) t(a, b) ORDER BY a + 0, b
SELECT a AS c FROM (VALUES (1, 30), (2, NULL), (3, 10), (4, 10)) t(a, b) ORDER BY c * b, c
SELECT a, a FROM (VALUES (1, 30), (2, NULL), (3, 10), (4, 10)) t(a, b) ORDER BY a DESC
SELECT a, * FROM (VALUES (1, 30), (2, NULL), (3, 10), (4, 10)) t(a, b) ORDER BY a DESC
SELECT a x, b x FROM (VALUES (1, 30), (2, NULL), (3, 10), (4, 10)) t(a, b) ORDER BY x
SELECT a FROM (VALUES (1, 30), (2, NULL), (3, 10), (4, 10)) t(a, b) ORDER BY 'x', NULL, 1 + 1, a DESC
SELECT a FROM (VALUES (1, 30), (2, NULL), (3, 10), (4, 10)) t(a, b) ORDER BY 2
SELECT a FROM (VALUES (1, 30), (2, NULL), (3, 10), (4, 10)) t(a, b) ORDER BY 0
SELECT MAP(ARRAY[1], ARRAY[2]) m ORDER BY m
SELECT CAST(ROW(-a) AS ROW(b int)) t FROM (VALUES (1, 30), (2, NULL), (3, 10), (4, 10)) t(a, b) ORDER BY t.b
SELECT b, count(*) n FROM (VALUES (1, 30), (2, NULL), (3, 10), (4, 10)) t(a, b) GROUP BY b ORDER BY n + max(a) DESC, b
SELECT b + 1 AS c FROM (VALUES (1, 30), (2, NULL), (3, 10), (4, 10)) t(a, b) GROUP BY b + 1 ORDER BY b + 1 DESC
SELECT -b AS b FROM (VALUES (1, 30), (2, NULL), (3, 10), (4, 10)) t(a, b) GROUP BY -b ORDER BY -b
SELECT -a AS c FROM (VALUES (1, 30), (2, NULL), (3, 10), (4, 10)) t(a, b) ORDER BY row_number() OVER (ORDER BY c)
-- DISTINCT
SELECT DISTINCT b FROM (VALUES (1, 30), (2, NULL), (3, 10), (4, 10)) t(a, b) ORDER BY t.b DESC
SELECT DISTINCT b + 1 FROM (VALUES (1, 30), (2, NULL), (3, 10), (4, 10)) t(a, b) ORDER BY b + 1
SELECT DISTINCT count(*) FROM (VALUES (1, 30), (2, NULL), (3, 10), (4, 10)) t(a, b) GROUP BY b ORDER BY count(*) DESC
SELECT DISTINCT * FROM (VALUES (1, 30), (2, NULL), (3, 10), (4, 10)) t(a, b) ORDER BY t.a DESC
SELECT DISTINCT -b AS b FROM (VALUES (1, 30), (2, NULL), (3, 10), (4, 10)) t(a, b) ORDER BY b
SELECT DISTINCT -b AS b FROM (VALUES (1, 30), (2, NULL), (3, 10), (4, 10)) t(a, b) ORDER BY -b
SELECT DISTINCT b FROM (VALUES (1, 30), (2, NULL), (3, 10), (4, 10)) t(a, b) ORDER BY a
SELECT count(*) FROM (SELECT DISTINCT b, a % 1 FROM (VALUES (1, 30), (2, NULL), (3, 10), (4, 10)) t(a, b))
-- Limits
SELECT a FROM (VALUES (1, 30), (2, NULL), (3, 10), (4, 10)) t(a, b) ORDER BY a OFFSET 1 ROW FETCH NEXT 2 ROWS ONLY
SELECT a FROM (VALUES (1, 30), (2, NULL), (3, 10), (4, 10)) t(a, b) ORDER BY a FETCH FIRST ROW ONLY
SELECT a FROM (VALUES (1, 30), (2, NULL), (3, 10), (4, 10)) t(a, b) ORDER BY a OFFSET 3 LIMIT ALL
SELECT a FROM (VALUES (1, 30), (2, NULL), (3, 10), (4, 10)) t(a, b) LIMIT 0
SELECT count(*) FROM (SELECT a FROM (VALUES (1, 30), (2, NULL), (3, 10), (4, 10)) t(a, b) LIMIT 9223372036854775807)
SELECT b FROM (VALUES (1, 30), (2, NULL), (3, 10), (4, 10)) t(a, b) ORDER BY b FETCH FIRST 1 ROW WITH TIES
SELECT b FROM (VALUES (1, 30), (2, NULL), (3, 10), (4, 10)) t(a, b) ORDER BY b DESC OFFSET 1 FETCH FIRST 1 ROW WITH TIES
SELECT a FROM (VALUES (1, 30), (2, NULL), (3, 10), (4, 10)) t(a, b) FETCH FIRST 1 ROW WITH TIES
SELECT a FROM (VALUES (1, 30), (2, NULL), (3, 10), (4, 10)) t(a, b) FETCH FIRST 0 ROWS ONLY
(SELECT a FROM (VALUES (1, 30), (2, NULL), (3, 10), (4, 10)) t(a, b) ORDER BY a LIMIT 2) ORDER BY a DESC
VALUES 1, 3, 2 ORDER BY 1 DESC LIMIT 2
