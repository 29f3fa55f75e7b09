SELECT g, count(*), count(x), count(DISTINCT x), count_if(x > 1), sum(x), sum(DISTINCT x), avg(x), min(x), max(x), approx_distinct(x), bitwise_and_agg(x), bitwise_or_agg(x),
  bool_and(x > 1), every(x > 0), bool_or(x > 5), geometric_mean(x) FROM (VALUES (1, 1), (1, 3), (1, 3), (1, NULL), (2, NULL), (3, 6)) t(g, x) GROUP BY g
SELECT count(*), count(x), count_if(x > 1), sum(x), avg(x), min(x), max(x, 2), arbitrary(x), approx_distinct(x), bool_and(x > 1), array_agg(x), histogram(x), map_agg(x, x), multimap_agg(x, x),
  max_by(x, x), approx_percentile(x, 0.5), approx_percentile(x, ARRAY[0.5]), stddev(x), corr(x, x), map_union(MAP(ARRAY[x], ARRAY[x])), avg(x * 1.0), sum(x * 1.0) FROM (VALUES 1) t(x) WHERE x > 1
count(NULL), min(NULL), array_agg(NULL), count(1), typeof(sum(1))
SELECT sum(x), avg(x), avg(DISTINCT x), avg(-x), min(x), max(x), sum(x) FILTER (WHERE x > 1), avg(x) FILTER (WHERE x > 9) FROM (VALUES 0.01, 0.01, 2.00, 0.00, NULL) t(x)
SELECT sum(p * (1 - d)), sum(p * p * d), sum(DISTINCT p * p), avg(p * p), sum(p * p) FILTER (WHERE d > 0), sum(p * p) FILTER (WHERE d = 0)
  FROM (VALUES (CAST(9999999999999.99 AS decimal(15,2)), CAST(0.05 AS decimal(15,2))), (1.25, 0), (1.25, 0), (NULL, 1)) t(p, d)
SELECT sum(x) FROM (VALUES 9223372036854775807, 1) t(x)
SELECT avg(x) FROM (VALUES 9223372036854775807, 9223372036854775807) t(x)
SELECT sum(x), avg(x), min(x), max(x), geometric_mean(x), variance(x), corr(x, x), approx_percentile(x, 0.5) FROM (VALUES REAL '1.5', REAL '2.25', NULL) t(x)
SELECT sum(d), avg(d), max(d), sum(m), avg(m) FROM (VALUES (INTERVAL '1' DAY, INTERVAL '1' MONTH), (INTERVAL '0.001' SECOND, INTERVAL '2' MONTH)) t(d, m)
SELECT g, min(x), max(x), sum(x), avg(x), min_by(n, x), max_by(n, x), max(x, 2), min(x, 2), max_by(n, x, 2), count(DISTINCT x), stddev(x), var_pop(x)
  FROM (VALUES (1, nan(), 'a'), (1, 1e0, 'b'), (1, 0e0, 'c'), (2, nan(), 'd'), (3, infinity(), 'e'), (3, -infinity(), 'f')) t(g, x, n) GROUP BY g
SELECT min(s), max(s), min(a), max(r), max(d), min(b), max(t) FROM (VALUES ('a', ARRAY[2], ROW(1, 'b'), DATE '2025-01-01', true, TIMESTAMP '2025-01-01 00:00:00.000 Asia/Tokyo'),
  ('B', ARRAY[1, 5], ROW(1, 'c'), NULL, false, NULL)) v(s, a, r, d, b, t)
SELECT min_by(n, x), max_by(n, x), min_by(n, x, 2), max_by(n, x, 9), max_by(ARRAY[n], x, 2), min(x, 2), max(x, 9), max_by(ROW(n), n) FROM (VALUES (NULL, 1), ('b', 2), ('c', 3), ('d', NULL)) t(n, x)
max(1, 0)
max(MAP())
sum('a')
SELECT arbitrary(x), any_value(x), array_agg(x ORDER BY x), array_agg(x ORDER BY x DESC NULLS FIRST), array_agg(DISTINCT x ORDER BY x), array_agg(x ORDER BY y) FILTER (WHERE y > 1),
  array_agg(DISTINCT transform(ARRAY[y], e -> e % 2) ORDER BY transform(ARRAY[y], e -> e % 2)) FROM (VALUES (NULL, 1), (5, 3), (5, 2)) t(x, y)
SELECT array_agg(DISTINCT x ORDER BY y) FROM (VALUES (1, 1)) t(x, y)
SELECT listagg(s, '; ') WITHIN GROUP (ORDER BY s DESC), listagg(DISTINCT s) WITHIN GROUP (ORDER BY s), listagg(nullif(s, s), ',') WITHIN GROUP (ORDER BY s) FROM (VALUES 'a', 'b', NULL, 'a', '') t(s)
SELECT histogram(k), histogram(ARRAY[v]), map_agg(k, v ORDER BY v), multimap_agg(k, v ORDER BY v), approx_most_frequent(2, k, 10), map_agg(nullif(k, k), v)
  FROM (VALUES ('b', 1), ('a', NULL), ('b', 3), (NULL, 4)) t(k, v)
SELECT map_agg(k, v ORDER BY v DESC)['b'], multimap_agg(k, v ORDER BY v DESC)['b'] FROM (VALUES ('b', 1), ('a', 2), ('b', 3)) t(k, v)
SELECT cardinality(map_agg(x * 100 + y, x)), cardinality(multimap_agg(x % 20, y)) FROM UNNEST(sequence(1, 1000)) t(x), UNNEST(sequence(1, 100)) u(y)
SELECT g, map_union(m) FROM (VALUES (1, MAP(ARRAY['a'], ARRAY[1])), (1, MAP(ARRAY['a', 'b'], ARRAY[1, NULL])), (1, NULL), (2, MAP()), (3, NULL)) t(g, m) GROUP BY g
SELECT g, reduce_agg(x, 1, (a, b) -> a * b, (a, b) -> a * b) FROM (VALUES (1, 2), (1, 3), (1, NULL), (2, NULL)) t(g, x) GROUP BY g
SELECT approx_percentile(x, 0.5), approx_percentile(x, 0), approx_percentile(x, 1), approx_percentile(x, ARRAY[0.25, 0.9]), approx_percentile(x * 1e0, 0.3), approx_percentile(x * 1.5, 0.75)
  FROM (VALUES 1, 2, 10, 40, NULL) t(x)
approx_percentile(1, 1.5)
approx_distinct(1, 0.01)
approx_distinct(1, 0.5)
SELECT g, variance(x), var_samp(x), var_pop(x), stddev(x), stddev_samp(x), stddev_pop(x), covar_samp(y, x), covar_pop(y, x), corr(y, x), regr_slope(y, x), regr_intercept(y, x)
  FROM (VALUES (1, 1, 2), (1, 2, 5), (1, 4, 6), (1, 9, NULL), (2, 1, 1), (3, 1, 1), (3, 1, 2), (4, NULL, 1)) t(g, x, y) GROUP BY g
SELECT g, round(skewness(x), 9), round(kurtosis(x), 9) FROM (VALUES (1, 1), (1, 2), (1, 4), (1, 9), (2, 1), (2, 2), (3, 1), (3, 1), (3, 1), (3, 1), (4, 1), (4, 2), (4, 7)) t(g, x) GROUP BY g
SELECT round(skewness(x), 5), round(kurtosis(x), 5) FROM (VALUES 1000000001, 1000000002, 1000000004, 1000000009) t(x)
SELECT g, geometric_mean(x) FROM (VALUES (1, 0e0), (1, 2e0), (2, -1e0)) t(g, x) GROUP BY g
abs(DISTINCT 1)
abs(1) FILTER (WHERE true)
abs(1) OVER ()
sum(1) FILTER (WHERE 1)
-- Window functions.
SELECT n, row_number() OVER (ORDER BY n), rank() OVER w, dense_rank() OVER w, percent_rank() OVER w, cume_dist() OVER w, ntile(3) OVER (ORDER BY n), ntile(NULL) OVER w
  FROM (VALUES (1, 1), (2, 1), (3, 5), (4, NULL)) t(n, x) WINDOW w AS (ORDER BY x)
SELECT n, lag(x) OVER w, lead(x) OVER w, lag(x, 2) OVER w, lead(x, 0) OVER w, lag(x, 1, 0.5) OVER w, lead(x, n, n) OVER w, lag(x) IGNORE NULLS OVER w, lead(x, 2) IGNORE NULLS OVER w, lag(x) RESPECT NULLS OVER w
  FROM (VALUES (1, 10), (2, NULL), (3, 30), (4, 40)) t(n, x) WINDOW w AS (ORDER BY n)
SELECT n, lag(n, NULL) OVER (ORDER BY n), lag(n, NULL, 7) OVER (ORDER BY n) FROM (VALUES 1, 2) t(n)
SELECT n, first_value(x) OVER w, last_value(x) OVER w, nth_value(x, 2) OVER w, first_value(x) IGNORE NULLS OVER w, last_value(x) IGNORE NULLS OVER w, nth_value(x, 2) IGNORE NULLS OVER w
  FROM (VALUES (1, NULL), (2, 'b'), (3, NULL), (4, 'd')) t(n, x) WINDOW w AS (ORDER BY n)
SELECT n, sum(x) OVER w, avg(x) OVER w, count(*) OVER w, count_if(x > 1) OVER w, max(x * 1e0) OVER w, array_agg(x) OVER w, max_by(n, x) OVER w, stddev(x) OVER w, approx_distinct(x) OVER w,
  approx_percentile(n, 0.5) OVER w, map_agg(n, x) OVER w FROM (VALUES (1, 1.5), (2, NULL), (3, 2.0)) t(n, x) WINDOW w AS (ORDER BY n ROWS 1 PRECEDING)
SELECT g, sum(sum(x)) OVER (ORDER BY g), avg(avg(x)) OVER () FROM (VALUES (1, 1.0), (1, 2.0), (2, 4.0)) t(g, x) GROUP BY g
ntile(0) OVER ()
lag(1, -1) OVER (ORDER BY 1)
nth_value(1, 0) OVER ()
lag(1) OVER ()
lag(1) OVER (ORDER BY 1 ROWS 1 PRECEDING)
rank()
sum(1) IGNORE NULLS OVER ()
count(DISTINCT 1) OVER ()
count(*) FILTER (WHERE true) OVER ()
SELECT g, x, avg(x) OVER (PARTITION BY g), sum(x * x) OVER (PARTITION BY g), round(skewness(x) OVER (), 6), min(x, 1) OVER (PARTITION BY g), bool_and(x > 1) OVER (PARTITION BY g)
  FROM (VALUES (1, CAST(1.5 AS decimal(15,2))), (1, 2.25), (2, 9), (3, NULL)) t(g, x)
