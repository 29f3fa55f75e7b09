-- Literals, precedence, comments, and words that are not reserved.
1_000, 0xFF, 0o17, 0b101, 1., .5, 1e2, 1.E-2, -2147483648, - 2147483648, -9223372036854775808, - -1, +1
9223372036854775808
'it''s', 'a\n', U&'\6771\+01F600\\', U&'#0041' UESCAPE '#', X'0a FF', x''
U&'\D800'
X'abc'
DOUBLE PRECISION '1.5', REAL '1', DECIMAL '1.50', BIGINT '7'
1 + 2 * 3 - 4 / 2 % 3, -2 * -3, 2 - -1, 2-1, 'a' || 'b' || 'c', 1 != 2
NOT true AND false, NOT (true AND false), true OR true AND false, NOT 1 = 2, NOT NULL IS NULL
1 BETWEEN 0 AND 2 AND false, 1 NOT BETWEEN 2 AND 3, 1 IS NOT DISTINCT FROM 1, 'a' NOT LIKE 'b', 1 NOT IN (2)
1 = 1 = true
1 /* a ; comment */ + /**/ 2 -- and another
trim(BOTH 'x' FROM 'xax'), trim(LEADING FROM ' a '), trim(TRAILING 'x' FROM 'xax'), trim('x' FROM 'xa'), trim(' a ')
substring('abcd' FROM 2), substring('abcd', 2, 1), position('b' IN 'ab'), extract(day FROM DATE '2025-01-02')
CAST(ARRAY[1] AS ARRAY<bigint>), CAST(ARRAY[1] AS bigint ARRAY), CAST(1 AS DOUBLE PRECISION)
CAST(ROW(1, 2) AS ROW(double precision, "a b" bigint)), (1, 'a')[2], ARRAY[ROW(1, 2)][1][2]
CAST('2025-01-01' AS timestamp(0) WITHOUT TIME ZONE), CAST(ROW(NULL) AS ROW(date timestamp(1) with time zone))
SELECT date, year, "limit", filter, position, row FROM (VALUES (1, 2, 3, 4, 5, 6)) t(date, year, limit, filter, position, row)
SELECT 1 limit, 2 offset, 3 window, 4 over, 5 fetch
SELECT 1 a LIMIT 1
SELECT x FROM (VALUES 1) limit(x) LIMIT ALL
SELECT ALL 1
SELECT count(ALL x), count() FROM (VALUES 1) t(x)
SELECT ((SELECT 1) + 2) * 3, ((SELECT 1) UNION (SELECT 1)), (((SELECT 4)))
((SELECT 1)) UNION ALL ((VALUES 2) LIMIT 1)
SELECT * FROM (((SELECT 1 a) UNION (SELECT 2))) t
SELECT * FROM ((SELECT 1 a) x CROSS JOIN (SELECT 2 b) y)
SELECT
SELECT 1,
SELECT 1 FROM
SELECT (1
SELECT 'a
SELECT 1 /* a
SELECT `a`
SELECT 1a
SELECT 1 AS ""
SELECT 1 AS from
SELECT 1::int
SELECT 1 LIMIT 1 OFFSET 1
SELECT 1 LIMIT -1
SELECT * FROM a.b.c.d
coalesce(1)
if(true)
nullif(1, 2, 3)
SELECT * FROM (VALUES 1) a NATURAL JOIN (VALUES 1) b
refused: json_array(1)
refused: SELECT * FROM TABLE(sequence(1, 2))
refused: SELECT * FROM (VALUES 1) t(x) MATCH_RECOGNIZE (MEASURES a.x AS y PATTERN (a) DEFINE a AS true)
