SELECT a, b, a = b, a <> b, a < b, a <= b, a > b, a >= b, a IS DISTINCT FROM b, a BETWEEN b AND b, a IN (b, 5), nullif(a, b), CASE a WHEN b THEN 1 ELSE 0 END
  FROM (VALUES nan(), 1e0, -0e0, infinity(), NULL) x(a), (VALUES nan(), 0e0, infinity(), NULL) y(b)
SELECT a, a = 1, a <> 1, a < 1, a > 1, a >= 1, 1 < a, 1 >= a, a BETWEEN 0 AND 2, a NOT BETWEEN 0 AND 2, a IN (1, 2), a NOT IN (1, NULL), a = DOUBLE 'NaN', a <= NULL, a BETWEEN 2 AND NULL
  FROM (VALUES nan(), 1e0, 3e0, NULL) x(a)
SELECT a FROM (VALUES REAL 'NaN', REAL '2') x(a) WHERE a > 1
1 = 1.0, 1 < 1.5e0, REAL '0.1' = 0.1, REAL '0.1' = 0.1e0, 9007199254740993 = 9007199254740992e0, 'a' < 'B', 'a' = 'a ', 'é' > 'z', false < true, X'80' > X'7f', NULL = NULL, NULL < 1
DATE '2025-01-01' = TIMESTAMP '2025-01-01 00:00:00', DATE '2025-01-01' > TIMESTAMP '2025-01-01 08:00:00 Asia/Tokyo', TIME '01:00' < TIME '01:00:00.001'
INTERVAL '1' DAY = INTERVAL '24' HOUR, INTERVAL '1' YEAR > INTERVAL '11' MONTH, JSON '{"a":1,"b":2}' = JSON '{"b":2, "a":1}'
UUID 'f2151fd2-7586-11e9-8f9e-2a86e4085a59' > UUID '12151fd2-7586-11e9-8f9e-2a86e4085a59', UUID '01000000-0000-0000-0000-000000000000' > UUID '00000000-0000-0001-0000-000000000000'
DATE '2025-01-01' = '2025-01-01'
true = 1
JSON '1' < JSON '2'
MAP() < MAP()
1 BETWEEN 'a' AND 2
1 IN (1, 'a')
SELECT a, b, a = b, a <> b, a IS DISTINCT FROM b, a IN (b, ARRAY[9])
  FROM (VALUES ARRAY[1, NULL], ARRAY[1, 2], ARRAY[], NULL) x(a), (VALUES ARRAY[1, NULL], ARRAY[2, NULL], ARRAY[1, 2], ARRAY[1], ARRAY[], NULL) y(b)
(1, NULL) = (1, 2), (1, NULL) = (2, 2), (1, NULL) <> (2, 2), (1, 'a') = (1.0, 'a'), (1, 2) IN ((1, NULL), (3, 4)), (1, 2) IN ((1, 2), (1, NULL)), (1, NULL) IS DISTINCT FROM (1, NULL)
ARRAY[nan()] = ARRAY[nan()], ARRAY[nan()] IS DISTINCT FROM ARRAY[nan()], ARRAY[ROW(1, ARRAY[NULL])] = ARRAY[ROW(1, ARRAY[2])], ROW(NULL) IS NULL, CAST(NULL AS row(a int)) = ROW(1)
SELECT a = b, a IS DISTINCT FROM b, ARRAY[a] = ARRAY[b], ROW(a) IS DISTINCT FROM ROW(b) FROM (VALUES (MAP(ARRAY[1, 2], ARRAY[3, 4]), MAP(ARRAY[2, 1], ARRAY[4, 3])),
  (MAP(ARRAY[1], ARRAY[NULL]), MAP(ARRAY[1], ARRAY[NULL])), (MAP(ARRAY[1], ARRAY[NULL]), MAP(ARRAY[2], ARRAY[NULL])), (MAP(), MAP(ARRAY[1], ARRAY[1])), (MAP(), MAP()), (MAP(), NULL), (NULL, NULL)) t(a, b)
ARRAY[1, 2] < ARRAY[1, 3], ARRAY[1] < ARRAY[1, 0], ARRAY[] >= ARRAY[1], (1, 'b') > (1, 'a'), (1, 2) <= (1, 2), (1, 2) BETWEEN (1, 1) AND (2, 0), ARRAY[1] < NULL
ARRAY[1, NULL] < ARRAY[1, 2]
refused: (1, NULL) < (2, 2)
(1, 2) = (1, 2, 3)
SELECT a AND b, a OR b, NOT a, a IS NULL, a IS NOT NULL FROM (VALUES true, false, NULL) x(a), (VALUES true, false, NULL) y(b)
NULL AND false, NOT NULL, 2 BETWEEN 1 AND NULL, 0 BETWEEN 1 AND NULL, 2 BETWEEN 1.5 AND 2e0, NULL IN (1), 1 IN (1.0, 2), 'a' NOT IN ('b', 'cd')
1 AND true
NOT 'a'
SELECT CASE WHEN x > 1 THEN 1.5 WHEN x > 0 THEN 10 END, CASE x WHEN 1 THEN 'a' WHEN 2.0 THEN 'bcd' WHEN NULL THEN 'n' ELSE '' END, IF(x = 1, ARRAY[1], ARRAY[2.5]),
  coalesce(NULL, x, 0.5), nullif(x, 1.0), nullif(ARRAY[x], ARRAY[1]), IF(NULL, 1, 2) FROM (VALUES 0, 1, 2, NULL) t(x)
SELECT coalesce(d, 10 / CAST(s AS integer), 0), coalesce(d + 1, 10 / CAST(s AS integer)) FROM (VALUES (1, 'x'), (NULL, '5'), (NULL, NULL)) t(d, s)
coalesce(NULL, NULL), CASE WHEN true THEN NULL END, nullif(NULL, 1), nullif(1, NULL), coalesce(DATE '2025-01-01', TIMESTAMP '2025-01-01 01:00:00.0')
CASE WHEN 1 THEN 1 END
CASE WHEN true THEN 1 ELSE 'a' END
CASE 1 WHEN 'a' THEN 1 END
coalesce(1, 'a')
nullif(1, 'a')
SELECT count(*) FROM UNNEST(sequence(1, 1000)) t(x) WHERE (CASE random(2) WHEN 0 THEN 1 WHEN 1 THEN 1 END) IS NULL OR nullif(random(2), 1) = 1
SELECT s LIKE 'a%', s LIKE '_', s LIKE 'a_b', s LIKE 'a\b', s NOT LIKE '%', s LIKE '', s LIKE s, s LIKE 'a東_b' ESCAPE '東', s LIKE '_' ESCAPE '#', s LIKE 'a\b' ESCAPE '#', s LIKE 'a\\b' ESCAPE '\'
  FROM (VALUES 'a', '東', '', 'a\b', 'a_b', U&'a\000Ab', 'A', NULL) t(s)
'a' LIKE NULL, 'a' LIKE 'a' ESCAPE NULL, '%' LIKE '%%' ESCAPE '%'
'a' LIKE 'a#' ESCAPE '#'
'a' LIKE '#a' ESCAPE '#'
'a' LIKE 'a' ESCAPE '##'
1 LIKE '1'
-- Subscripts and fields.
ARRAY[1, NULL][2], ARRAY[ARRAY['a']][1][1], ARRAY[1][NULL], CAST(NULL AS array(int))[0], MAP(ARRAY[1], ARRAY[NULL])[1], MAP(ARRAY[1.5], ARRAY['a'])[1.50], MAP(ARRAY['a'], ARRAY[1])[NULL]
ROW(1, 'a')[2], CAST(ROW(1, ROW(2)) AS row(a int, b row("C d" int))).B."c D", ARRAY[CAST(ROW(1) AS row(a int))][1].a, CAST(NULL AS row(a int)).a
ARRAY[1][-1]
ARRAY[1]['a']
MAP(ARRAY['a'], ARRAY[1])['b']
ROW(1)[2]
ROW(1)[1 + 0]
CAST(ROW(1) AS row(a int)).b
(1).a
'abc'[1]
nothing
nothing(1)
abs('a')
abs(1, 2)
-- TRY and lambdas.
SELECT TRY(10 / x), TRY(ARRAY[1][x]), TRY(CAST(x * 100 AS tinyint)), TRY(2147483647 + x), TRY(1.0 / x), TRY(TRY(1 / x) + 1), TRY(MAP(ARRAY[1], ARRAY[2])[x]) FROM (VALUES 0, 1, 2, NULL) t(x)
SELECT g, TRY(sum(x) / sum(g)), TRY(10 / g), TRY(10 / (SELECT 0)), TRY(count(*) / (rank() OVER (ORDER BY g) - 1)) FROM (VALUES (0, 1), (2, 4)) t(g, x) GROUP BY g
SELECT g + 1, TRY(10 / (g + 1)) FROM (VALUES -1, 1) t(g) GROUP BY g + 1 HAVING TRY(1 / count(*)) = 1
TRY(random(1) / 0), TRY(NULL), TRY(transform(ARRAY[1, 0], x -> 1 / x)), transform(ARRAY[1, 0], x -> TRY(1 / x))
SELECT transform(a, s -> TRY(10 / CAST(s AS integer))), transform(a, s -> TRY(date_parse(s, '%d'))), transform(a, s -> TRY(ARRAY[1][-length(s)])),
  transform(a, s -> TRY_CAST(CAST(s AS json) AS double)), transform(a, s -> TRY(coalesce(1 / n, 5))) FROM (VALUES (ARRAY['5', '0', 'x', NULL], 0)) t(a, n)
SELECT TRY(coalesce(1 / x, 5)), TRY(CASE WHEN x >= 0 THEN 1 / x END IS NULL), TRY(ARRAY[1 / x]), TRY(format('%s', 1 / x)), TRY(1 / x + 1), TRY(1 / x + 2) FROM (VALUES 1, 0, NULL) t(x)
SELECT sum(CASE WHEN x % 3 = 1 THEN TRY(coalesce(x / (x % 5), 0)) END), count(*) FILTER (WHERE x % 2 = 0 AND TRY(x / (x % 7)) > 99) FROM UNNEST(sequence(1, 5000)) t(x)
refused: transform(ARRAY[0], x -> TRY(coalesce(1 / x, 5)))
refused: transform(ARRAY[JSON '1'], x -> TRY_CAST(x AS array(integer)))
SELECT TRY(sum(1 / x)) FROM (VALUES 0) t(x)
SELECT transform(a, x -> x + n), transform(a, n -> transform(a, x -> x * n)), transform(a, X -> transform(ARRAY[x], x -> x + 1)), filter(a, x -> x > NULL) FROM (VALUES (ARRAY[1, 2], 10), (NULL, 1)) t(a, n)
SELECT transform(ARRAY[CAST(ROW(1) AS row(a int))], t -> t.a + x) FROM (VALUES (5, 7)) t(a, x)
SELECT (SELECT count(*) FROM (VALUES 1, 4) u(y) WHERE transform(ARRAY[1], e -> e + x)[1] > y OR TRY(y / x) = 2) FROM (VALUES 0, 2) t(x)
SELECT transform(array_agg(x ORDER BY x), e -> e + g) FROM (VALUES (1, 1), (1, 2)) t(g, x) GROUP BY g
reduce(ARRAY[BIGINT '1', 2], 0, (s, x) -> s + x, s -> s), reduce(ARRAY[1.5e0], 0, (s, x) -> s + x, s -> s * 2)
transform(ARRAY[1], x -> (SELECT 1))
transform(ARRAY[1], x -> sum(x))
transform(ARRAY[1], (x, y) -> x)
filter(ARRAY[1], x -> x)
SELECT x/x/x/x/x/x/x/x/x/x/x/x/x/x/x/x/x/x/x/x/x/x/x/x/x/x/x/x/x/x, x/(x/(x/(x/(x/(x/(x/(x/(x/(x/(x/(x/(x/(x/(x/(x/(x/(x/(x/(x/(x/(x/(x/(x/x))))))))))))))))))))))) FROM (VALUES 1) t(x)
SELECT CAST(CAST(CAST(CAST(CAST(CAST(CAST(CAST(CAST(CAST(CAST(CAST(s AS integer) AS varchar(5)) AS decimal(5,1)) AS tinyint) AS json) AS double) AS decimal(3)) AS varchar(3)) AS bigint) AS smallint) AS real) AS integer)
  FROM (VALUES '7', NULL) t(s)
SELECT ARRAY[ARRAY[ARRAY[ROW(MAP(ARRAY[1], ARRAY[ARRAY[x]]))]]] = ARRAY[ARRAY[ARRAY[ROW(MAP(ARRAY[1], ARRAY[ARRAY[1e0]]))]]],
  CAST(ARRAY[ROW(MAP(ARRAY['a'], ARRAY[ROW(ARRAY[x])]))] AS json) FROM (VALUES 1, 2, NULL) t(x)
SELECT n, IF(n < 0, fail('negative'), n), IF(n < 0, 1 / 0, n), CASE WHEN n > 0 THEN 1 ELSE CAST('x' AS integer) END FROM (VALUES 1, 2) t(n)
SELECT n, coalesce(n, 1 / 0), n > 0 OR 1 % 0 = 1, CASE n WHEN 3 THEN fail('three') END FROM (VALUES 1, 2) t(n)
SELECT n FROM (VALUES 1, 2) t(n) WHERE IF(n < 0, fail('negative'), n > 1)
SELECT IF(n < 0, fail('negative'), n) FROM (VALUES 1, -2) t(n)
