-- Queries as analysts write them, which mix the features of the other topics.
SELECT a, a FROM (VALUES 2, 1) t(a) ORDER BY a
SELECT a, * FROM (VALUES 2, 1) t(a) ORDER BY a
SELECT a, t.* FROM (VALUES (2, 1), (1, 2)) t(a, b) ORDER BY a, b
SELECT -a AS a FROM (VALUES 2, 1, 3) t(a) ORDER BY t.a
SELECT -a AS a FROM (VALUES 2, 1, 3) t(a) ORDER BY -a
SELECT -a AS a FROM (VALUES 2, 1, 3) t(a) GROUP BY -a ORDER BY -a
SELECT a AS b, b AS a FROM (VALUES (1, 3), (2, 2), (3, 1)) t(a, b) ORDER BY a + 0
SELECT a AS b, b AS a FROM (VALUES (1, 3), (2, 2), (3, 1)) t(a, b) ORDER BY row_number() OVER (ORDER BY a)
SELECT DISTINCT a + 1 FROM (VALUES 2, 1, 1) t(a) ORDER BY a + 1
SELECT DISTINCT t.a FROM (VALUES 2, 1, 1) t(a) ORDER BY t.a
SELECT DISTINCT a AS x FROM (VALUES 2, 1, 1) t(a) ORDER BY a
SELECT DISTINCT a FROM (VALUES 2, 1, 1) t(a) ORDER BY -a
SELECT DISTINCT a AS x FROM (VALUES 2, 1, 1) t(a) ORDER BY -x
SELECT a FROM (VALUES 2, 1) t(a) ORDER BY (SELECT -a)
SELECT a FROM (VALUES 2, 1) t(a) UNION ALL SELECT 3 ORDER BY a DESC LIMIT 2
(SELECT a FROM (VALUES 2, 1) t(a)) ORDER BY a
SELECT t.a FROM (VALUES 1) t(a) JOIN (VALUES 1) u(a) USING (a)
SELECT t.*, u.* FROM (VALUES (1, 2)) t(a, b) JOIN (VALUES (1, 3)) u(a, c) USING (a)
SELECT CASE WHEN a > 1 THEN 'x' ELSE 'yy' END k, count(*) FROM (VALUES 1, 2, 3) t(a) GROUP BY CASE WHEN a > 1 THEN 'x' ELSE 'yy' END
SELECT a || b, count(*) FROM (VALUES ('a', 'b')) t(a, b) GROUP BY concat(a, b)
SELECT substring(a, 1, 1) FROM (VALUES 'ab') t(a) GROUP BY substr(a, 1, 1)
SELECT CAST(a AS int) FROM (VALUES '1') t(a) GROUP BY CAST(a AS integer)
SELECT 'x', a, count(*) FROM (VALUES 1) t(a) GROUP BY 1, 2
SELECT 'x' k, count(*) FROM (VALUES 1, 2) t(a) WHERE a > 5 GROUP BY 1
SELECT a, sum(sum(b)) OVER (ORDER BY a), rank() OVER (ORDER BY count(*) DESC, a) FROM (VALUES (1, 3), (1, 2), (3, 1)) t(a, b) GROUP BY a
SELECT count(DISTINCT a) OVER () FROM (VALUES 1, 1, 2) t(a)
SELECT count(*) FILTER (WHERE a > 1) OVER () FROM (VALUES 1, 1, 2) t(a)
SELECT count(DISTINCT (a, b)), count(DISTINCT ROW(a, b)) FROM (VALUES (1, NULL), (1, NULL), (NULL, NULL)) t(a, b)
SELECT a FROM (VALUES (1, 2), (3, NULL)) t(a, b) WHERE (a, b) IN ((1, 2), (3, 4))
SELECT a FROM (VALUES (1, 2), (3, NULL), (5, 6)) t(a, b) WHERE (a, b) NOT IN (SELECT 1, 2)
SELECT a, a NOT IN (SELECT x FROM (VALUES 1, NULL) u(x) WHERE x IS NULL OR x = a) FROM (VALUES 1, 2) t(a)
SELECT a, (SELECT count(*) FROM (VALUES 1, 1) u(x) WHERE x = a) FROM (VALUES 1, 2, NULL) t(a)
SELECT a, (SELECT coalesce(max(x), -1) FROM (VALUES 1, 1) u(x) WHERE x = a) FROM (VALUES 1, 2, NULL) t(a)
SELECT a, (SELECT count_if(x > 0) + approx_distinct(x) FROM (VALUES 1, 1) u(x) WHERE x = a) FROM (VALUES 1, 2) t(a)
SELECT a, EXISTS (SELECT count(*) FROM (VALUES 1, 1) u(x) WHERE x = a) FROM (VALUES 1, 2) t(a)
SELECT a, (SELECT sum(x) FROM UNNEST(a) u(x)) FROM (VALUES ARRAY[1, 2], ARRAY[], NULL) t(a)
SELECT a, c FROM (VALUES 1, 2) t(a) LEFT JOIN LATERAL (SELECT count(*) c FROM (VALUES 1) u(x) WHERE x = a) ON true
SELECT a, c FROM (VALUES 1, 2) t(a) CROSS JOIN LATERAL (SELECT count(*) + 1 c FROM (VALUES 1) u(x) WHERE x = a)
SELECT a, (SELECT x FROM (VALUES (1, 5), (1, 6)) u(k, x) WHERE k = a ORDER BY x DESC LIMIT 1) FROM (VALUES 1, 2) t(a)
SELECT e.n, u.e.n FROM UNNEST(ARRAY[CAST(ROW(1, 2) AS row(n int, m int))]) u(e)
SELECT n FROM UNNEST(ARRAY[CAST(ROW(1, 2) AS row(n int, m int))])
SELECT x FROM (VALUES '[{"a":1},{"a":2}]') t(j) CROSS JOIN UNNEST(CAST(json_parse(j) AS array(map(varchar, json)))) u(x)
SELECT d FROM UNNEST(sequence(DATE '2025-01-31', DATE '2025-04-30', INTERVAL '1' MONTH)) t(d)
SELECT d FROM UNNEST(sequence(DATE '2025-01-01', TIMESTAMP '2025-01-03 00:00:00', INTERVAL '1' DAY)) t(d)
SELECT sequence(TIMESTAMP '2025-01-01 00:00:00 UTC', TIMESTAMP '2025-01-02 00:00:00 UTC', INTERVAL '1' DAY)
SELECT date_diff('day', DATE '2025-01-01', TIMESTAMP '2025-01-03 01:00:00 UTC'), date_diff('hour', TIMESTAMP '2025-01-01 00:00:00', TIMESTAMP '2025-01-03 01:00:00 Asia/Tokyo')
SELECT date_format(DATE '2025-01-02', '%Y%m%d'), format_datetime(DATE '2025-01-02', 'EEE MMM d'), to_unixtime(DATE '2025-01-02'), hour(DATE '2025-01-02')
SELECT date_trunc('DAY', TIMESTAMP '2025-01-02 03:04:05'), date_add('Month', -1, DATE '2025-03-31')
SELECT DATE '2025-01-02' - DATE '2025-01-01'
SELECT CAST('2025-01-02 03:04:05' AS date)
SELECT CAST('2025-01-02T03:04:05' AS timestamp)
SELECT CAST('2025-1-2' AS date), CAST('2025-01-02' AS timestamp), CAST('2025-01-02 03:04' AS timestamp)
SELECT CAST(1 AS int), CAST(1.5 AS decimal), CAST('1' AS double precision), CAST(1 AS decimal(5))
SELECT CAST(1 AS dec(5,1))
SELECT CAST(1 AS numeric(5,1))
SELECT 100.0 * 1 / 3, 1e0 / 3, CAST(1 AS real) / 3, 1 / 3.00, round(100.0 * 2 / 3, 2), round(2.675e0, 2), round(1234, -2)
SELECT avg(a), sum(a), avg(b), sum(b) / count(*), avg(a * 1.0) FROM (VALUES (1, 1.5), (2, 2.6)) t(a, b)
SELECT approx_percentile(a, 0.5), approx_percentile(b, 0.9) FROM (VALUES (1, 1.5), (2, 2.6), (7, 3.0)) t(a, b)
SELECT stddev(a), variance(b), corr(a, b) FROM (VALUES (1, 1.5), (2, 2.6), (7, 3.0)) t(a, b)
SELECT array_join(array_sort(array_agg(DISTINCT a)), ',') FROM (VALUES 'b', 'a', NULL, 'a') t(a)
SELECT listagg(a, ',') WITHIN GROUP (ORDER BY a DESC) FROM (VALUES 'b', 'a', NULL) t(a)
SELECT transform(array_agg(a ORDER BY a), x -> x * sum(a)) FROM (VALUES 1, 2) t(a)
SELECT reduce(array_agg(a), 0, (s, x) -> s + x, s -> s), map_keys(histogram(a)) FROM (VALUES 1, 1) t(a)
SELECT transform(a, x -> try(CAST(x AS integer))), transform(a, x -> try(date_parse(x, '%Y'))), transform(a, x -> try(split(x, '0')[2])) FROM (VALUES ARRAY['2025', 'x']) t(a)
SELECT try(sum(a) / sum(b)), coalesce(try(100 * max(a) / min(b)), -1), try(CAST(sum(a) AS double) / nullif(sum(b), 0)) FROM (VALUES (1, 0)) t(a, b)
SELECT try(CASE WHEN sum(a) > 0 THEN sum(a) / sum(b) END) FROM (VALUES (1, 0)) t(a, b)
SELECT try(a / lag(b) OVER (ORDER BY a)), try(coalesce(a, 0) / (SELECT 0)) FROM (VALUES (1, 0), (2, 1)) t(a, b)
SELECT try(sum(CASE WHEN a > 0 THEN 1 END) / coalesce(sum(b), 0)) FROM (VALUES (1, 0)) t(a, b)
SELECT try(CAST(json_extract(j, '$.a') AS array(varchar))), try_cast(json_extract(j, '$.a') AS array(row(x int))) FROM (VALUES '{"a":["x"]}', '{"a":1}') t(j)
SELECT CASE WHEN b = 0 THEN 0 ELSE a / b END, CASE WHEN b = 0 THEN 1 ELSE a / b + 1 END FROM (VALUES (1, 0), (4, 2)) t(a, b)
SELECT sum(CASE WHEN b <> 0 THEN a / b END), max(IF(b <> 0, a / b)) FROM (VALUES (1, 0), (4, 2)) t(a, b)
SELECT sum(a / b) FILTER (WHERE b <> 0) FROM (VALUES (1, 0), (4, 2)) t(a, b)
SELECT CAST(s AS int) FROM (VALUES ('n', '1'), ('s', 'x')) t(k, s) WHERE k = 'n' AND CAST(s AS int) > 0
SELECT s FROM (VALUES '1', 'x') t(s) WHERE regexp_like(s, '^\d+$') AND CAST(s AS int) > 0
SELECT s FROM (VALUES '1', 'x') t(s) WHERE s = 'x' OR CAST(s AS int) > 0
SELECT s <> 'x' AND CAST(s AS int) > 0, s = 'x' OR CAST(s AS int) > 0 FROM (VALUES '1', 'x') t(s)
SELECT CASE WHEN cardinality(a) > 1 AND a[2] = 2 THEN a[2] END FROM (VALUES ARRAY[1], ARRAY[1, 2]) t(a)
SELECT IF(cardinality(split(s, ',')) > 1, split(s, ',')[2]) FROM (VALUES 'a', 'a,b') t(s)
SELECT CASE WHEN s <> 'x' THEN transform(ARRAY[1], y -> y + CAST(s AS int)) END FROM (VALUES '1', 'x') t(s)
SELECT a FROM (SELECT a / b x, a FROM (VALUES (1, 0), (4, 2)) t(a, b))
SELECT CASE WHEN b <> 0 THEN x END FROM (SELECT CAST(s AS int) x, b FROM (VALUES ('1', 1)) t(s, b))
SELECT a, max(ts AT TIME ZONE 'America/New_York'), date(max(ts) AT TIME ZONE 'America/New_York') FROM (VALUES (1, TIMESTAMP '2025-01-02 03:04:05')) t(a, ts) GROUP BY a
SELECT max(from_iso8601_timestamp(s)), min(date(from_iso8601_timestamp(s))) FROM (VALUES '2025-01-02T03:04:05Z', '2025-01-02T03:04:05.123+00:00') t(s)
SELECT from_iso8601_timestamp(s) > TIMESTAMP '2025-01-01 00:00:00' FROM (VALUES '2025-01-02T03:04:05+02:00') t(s)
SELECT from_unixtime(1700000000123 / 1000), from_unixtime(1700000000123 / 1000.0), CAST(from_unixtime(1700000000) AS date), CAST(to_unixtime(TIMESTAMP '2025-01-01 00:00:00.5') AS bigint)
SELECT 'a' || CAST(1 AS varchar) || 'b', concat('a', CAST(NULL AS varchar)), 'a' < 'B', 'a ' = 'a', 'é' > 'z', 'a\b' LIKE 'a\b', 'a_' LIKE 'a\_' ESCAPE '\', 'a' || chr(10) LIKE 'a_'
SELECT - 2 * 3 % 4, -(-2147483648 + 1), 7 % -3, -7 / 2, 5.5 % 2, 2147483647 + CAST(1 AS bigint), NOT 1 = 2 AND false
SELECT a FROM (VALUES 1, 2, 3) t(a) ORDER BY a OFFSET 1 LIMIT 1
SELECT a FROM (VALUES 1, 2, 3) t(a) LIMIT 0
SELECT a, b FROM (VALUES 1, 2) t(a) FULL JOIN (VALUES 2, 3) u(b) ON a < b AND b <> 3
SELECT a, b FROM (VALUES 1e0, nan(), NULL) t(a) FULL JOIN (VALUES 1e0, nan()) u(b) ON a = b
SELECT a, b FROM (VALUES 1, 2) t(a) LEFT JOIN (VALUES 2, 3) u(b) ON a = b AND b IN (SELECT 2)
SELECT a, b FROM (VALUES ARRAY[1], ARRAY[2]) t(a) LEFT JOIN (VALUES 2, 3) u(b) ON contains(a, b)
SELECT a, b FROM (VALUES ARRAY[1], ARRAY[2]) t(a) FULL JOIN (VALUES 2, 3) u(b) ON any_match(a, x -> x = b)
SELECT a, b FROM (VALUES ARRAY[1], ARRAY[2]) t(a) JOIN (VALUES ARRAY[2]) u(b) ON a = b
SELECT a, b FROM (VALUES 1, NULL) t(a) JOIN (VALUES 1, NULL) u(b) ON a IS NOT DISTINCT FROM b
SELECT a, a IN (1e0, 0e0), a = 0 FROM (VALUES -0e0, 1e0) t(a)
SELECT a, last_value(b) IGNORE NULLS OVER (ORDER BY a), lag(b, 1, 0) OVER (ORDER BY a), sum(b) OVER (ORDER BY a ROWS 1 PRECEDING), avg(b) OVER (), ntile(2) OVER (ORDER BY a) FROM (VALUES (1, 1.5), (2, NULL), (3, 2.5)) t(a, b)
SELECT a, max_by(a, b) OVER (), array_agg(b) OVER (ORDER BY a), approx_distinct(b) OVER (), approx_percentile(a, 0.5) OVER (), stddev(a) OVER (), count_if(b > 2) OVER () FROM (VALUES (1, 1.5), (2, NULL), (3, 2.5)) t(a, b)
SELECT a, min(a, 2) OVER (), map_agg(a, b) OVER (ORDER BY a), histogram(a) OVER (ORDER BY a), bool_or(b > 2) OVER (ORDER BY a) FROM (VALUES (1, 1.5), (2, NULL), (3, 2.5)) t(a, b)
SELECT a, lag(CAST(a AS double), 1, 0) OVER (ORDER BY a), lead('x', 1, 'none') OVER (ORDER BY a) FROM (VALUES 1, 2) t(a)
WITH t AS (SELECT 1 a), u AS (WITH t AS (SELECT a + 1 a FROM t) SELECT a FROM t) SELECT t.a, u.a FROM t, u
WITH RECURSIVE r(n, p) AS (SELECT 1, CAST('a' AS varchar) UNION ALL SELECT n + 1, p || 'b' FROM r WHERE n < 3) SELECT * FROM r
SELECT t.t, t FROM (VALUES 1) t(t)
SELECT t.a FROM (SELECT CAST(ROW(1) AS row(a int)) t, 2 a) t
SELECT (SELECT t.a FROM (VALUES 5) t(b)) FROM (VALUES 1) t(a)
SELECT transform(ARRAY[CAST(ROW(7) AS row(a int))], t -> t.a) FROM (VALUES 1) t(a)
SELECT transform(ARRAY[7], a -> a + t.a) FROM (VALUES 1) t(a)
SELECT "_col0" FROM (SELECT 1)
SELECT 1 AS date, 2 year, 3 AS "select", 4 value, 5 timestamp, 6 rows, 7 filter, 8 AS limit, 9 user
SELECT date, timestamp, interval, position, row, format, "if", substring, array FROM (VALUES (1, 2, 3, 4, 5, 6, 7, 8, 9)) t(date, timestamp, interval, position, row, format, if, substring, array)
SELECT count(1), count(NULL), sum(1), max('a'), count(*) FROM (VALUES 1, 2) t(a)
SELECT max(a), min(a), max(b), max_by(b, a), arbitrary(b) FROM (VALUES (ARRAY[1], true), (ARRAY[2], false)) t(a, b) WHERE false
SELECT max_by(a, ROW(b, a)), max(ROW(b, a)), min_by(a, ARRAY[b]) FROM (VALUES (1, 2), (2, 1)) t(a, b)
SELECT sum(a), sum(DISTINCT a) FROM (VALUES 9223372036854775807, 1) t(a)
SELECT NULL UNION ALL SELECT 1 UNION ALL SELECT 1.5
SELECT x FROM (SELECT NULL x) WHERE x = 1 OR x LIKE 'a' OR x IS NULL
SELECT greatest(1, 2.5), least(DATE '2025-01-01', TIMESTAMP '2025-01-01 01:00:00'), nullif(1, 1.0), coalesce(NULL, 1, 2e0), mod(7, 2.5), power(2, 3), sign(-1.5), ceil(1.5), log(2, 8)
SELECT multimap_agg(k, v) FROM (VALUES (2, 'a'), (1, NULL), (NULL, 'c'), (2, 'd')) t(k, v)
SELECT multimap_agg(k, v) FROM (VALUES (CAST(NULL AS int), 'a')) t(k, v)
SELECT json_value(j, 'lax $.a'), try(CAST(json_value(j, 'lax $.a') AS int)), try(CAST(json_query(j, 'lax $.a') AS int)) FROM (VALUES '{"a":1}', '{"a":"x"}') t(j) WHERE json_exists(j, 'lax $.a') GROUP BY j
SELECT json_value(j, 'lax $.a' RETURNING int) k, count(*) FROM (VALUES '{"a":1}', '{"a":"1"}') t(j) GROUP BY json_value(j, 'lax $.a' RETURNING int)
SELECT x FROM (VALUES '{"a":[{"n":1},{"n":2}]}') t(j), UNNEST(CAST(json_parse(json_query(j, 'lax $.a[*].n' WITH ARRAY WRAPPER)) AS array(int))) u(x)
