-- Checksums over thousands of scattered values, which fill several of DuckDB's vectors.
SELECT sum(crc32(to_utf8(format('%d %s', n, round(x))))),
  sum(crc32(to_utf8(format('%d %s', n, round(x, CAST(n % 9 - 3 AS integer)))))),
  sum(crc32(to_utf8(format('%d %s', n, to_hex(to_ieee754_32(round(CAST(x AS real), 2))))))),
  sum(crc32(to_utf8(format('%d %s', n, round(d, 2))))),
  sum(crc32(to_utf8(format('%d %s', n, round(d, CAST(n % 9 - 3 AS integer)))))),
  sum(crc32(to_utf8(format('%d %s', n, ceil(d))))),
  sum(crc32(to_utf8(format('%d %s', n, floor(d))))),
  sum(crc32(to_utf8(format('%d %s', n, truncate(d))))),
  sum(crc32(to_utf8(format('%d %s', n, format('%.3f %,.1f %e', x, d, x))))),
  sum(crc32(to_utf8(format('%d %s', n, format_number(x))))),
  sum(crc32(to_utf8(format('%d %s', n, to_base(r, n % 35 + 2))))),
  sum(crc32(to_utf8(format('%d %s', n, width_bucket(x, -1e6, 1e6, 77))))),
  sum(crc32(to_utf8(format('%d %s', n, degrees(x))))),
  sum(crc32(to_utf8(format('%d %s', n, radians(x)))))
  FROM (SELECT n, r, (r - 2e9) / pow(2, n % 40) x, CAST(r - 2000000000 AS decimal(12, 0)) * 0.0001 d
  FROM (SELECT n, crc32(to_big_endian_64(n)) r FROM UNNEST(sequence(1, 5000)) t(n)))
SELECT sum(crc32(to_utf8(format('%d %s', n, date_trunc(u, t))))),
  sum(crc32(to_utf8(format('%d %s', n, date_add(u, n % 97 - 48, t))))),
  sum(crc32(to_utf8(format('%d %s', n, date_diff(u, t, TIMESTAMP '2000-02-29 12:00:00'))))),
  sum(crc32(to_utf8(format('%d %s', n, date_diff('month', date(t), last_day_of_month(date_add('day', n % 400, t))))))),
  sum(crc32(to_utf8(format('%d %s', n, date_format(t, '%a %b %e %j %v %x %y %r %f'))))),
  sum(crc32(to_utf8(format('%d %s', n, date_parse(date_format(t, '%x %v %W %l %p'), '%x %v %W %l %p'))))),
  sum(crc32(to_utf8(format('%d %s', n, format_datetime(t, 'xxxx ww e D K k'))))),
  sum(crc32(to_utf8(format('%d %s', n, from_iso8601_date(format_datetime(t, 'xxxx-''W''ww-e')))))),
  sum(crc32(to_utf8(format('%d %s', n, week(t) * yow(t) + doy(t))))),
  sum(crc32(to_utf8(format('%d %s', n, to_unixtime(t)))))
  FROM (SELECT n, ARRAY['millisecond', 'second', 'minute', 'hour', 'day', 'week', 'month', 'quarter', 'year'][n % 9 + 1] u, CAST(from_unixtime(r * 1.5e0 - 3e9 + n / 1e3) AS timestamp) t
  FROM (SELECT n, crc32(to_big_endian_64(n)) r FROM UNNEST(sequence(1, 5000)) t(n)))
SELECT sum(crc32(to_utf8(format('%d %s', n, to_iso8601(at_timezone(t, z)))))),
  sum(crc32(to_utf8(format('%d %s', n, to_iso8601(date_trunc(u, at_timezone(t, z))))))),
  sum(crc32(to_utf8(format('%d %s', n, to_iso8601(date_add(u, n % 5 - 2, at_timezone(t, z))))))),
  sum(crc32(to_utf8(format('%d %s', n, date_diff(u, at_timezone(t, z), TIMESTAMP '2010-07-01 00:00:00 UTC'))))),
  sum(crc32(to_utf8(format('%d %s', n, to_unixtime(with_timezone(CAST(t AS timestamp), z))))))
  FROM (SELECT n, ARRAY['millisecond', 'second', 'minute', 'hour', 'day', 'week', 'month', 'quarter', 'year'][n % 9 + 1] u,
  ARRAY['Europe/London', 'America/Sao_Paulo', 'Australia/Lord_Howe', 'Asia/Kathmandu', 'America/Los_Angeles'][n % 5 + 1] z, from_unixtime(r / 3) t
  FROM (SELECT n, crc32(to_big_endian_64(n)) r FROM UNNEST(sequence(1, 5000)) t(n)))
SELECT sum(crc32(to_utf8(format('%d %s', n, substr(s, n % 13 - 6, n % 5))))),
  sum(crc32(to_utf8(format('%d %s', n, strpos(s, '1', 2) * strpos(to_base(r, 2), '11', -2))))),
  sum(crc32(to_utf8(format('%d %s', n, split_part(s, '東', n % 3 + 1))))),
  sum(crc32(to_utf8(format('%d %s', n, lpad(s, n % 20, 'é-'))))),
  sum(crc32(to_utf8(format('%d %s', n, upper(s))))),
  sum(crc32(to_utf8(format('%d %s', n, reverse(s))))),
  sum(crc32(to_utf8(format('%d %s', n, levenshtein_distance(s, reverse(s)))))),
  sum(crc32(to_utf8(format('%d %s', n, regexp_replace(s, '(\d)(\D*)', '$2$1'))))),
  sum(crc32(to_utf8(format('%d %s', n, regexp_position(s, '\b\w'))))),
  sum(crc32(to_utf8(format('%d %s', n, array_join(regexp_split(s, '[a-f]*'), '|'))))),
  sum(crc32(to_utf8(format('%d %s', n, url_encode(s))))),
  sum(crc32(to_utf8(format('%d %s', n, from_utf8(to_big_endian_64(r * 2000000011), '?'))))),
  sum(crc32(to_utf8(format('%d %s', n, soundex(to_base(r, 36)))))),
  sum(crc32(to_utf8(format('%d %s', n, json_extract_scalar(json_format(CAST(ARRAY[s] AS json)), '$[0]')))))
  FROM (SELECT n, r, if(n % 11 > 0, translate(to_base(r * n, 16), '0239', '東😀 é')) s
  FROM (SELECT n, crc32(to_big_endian_64(n)) r FROM UNNEST(sequence(1, 5000)) t(n)))
SELECT sum(crc32(to_utf8(format('%d %s', n, json_format(CAST(array_distinct(a) AS json)))))),
  sum(crc32(to_utf8(format('%d %s', n, json_format(CAST(array_union(a, b) AS json)))))),
  sum(crc32(to_utf8(format('%d %s', n, json_format(CAST(array_intersect(a, b) AS json)))))),
  sum(crc32(to_utf8(format('%d %s', n, json_format(CAST(array_except(a, b) AS json)))))),
  sum(crc32(to_utf8(format('%d %s', n, json_format(CAST(arrays_overlap(a, b) AS json)))))),
  sum(crc32(to_utf8(format('%d %s', n, json_format(CAST(contains(a, n % 7) AS json)))))),
  sum(crc32(to_utf8(format('%d %s', n, json_format(CAST(array_position(a, n % 7) AS json)))))),
  sum(crc32(to_utf8(format('%d %s', n, json_format(CAST(array_remove(a, n % 7) AS json)))))),
  sum(crc32(to_utf8(format('%d %s', n, json_format(CAST(array_sort(a) AS json)))))),
  sum(crc32(to_utf8(format('%d %s', n, json_format(CAST(slice(a, n % 2 * 5 - 3, 2) AS json)))))),
  sum(crc32(to_utf8(format('%d %s', n, json_format(CAST(element_at(a, n % 2 * 5 - 3) AS json)))))),
  sum(crc32(to_utf8(format('%d %s', n, json_format(CAST(zip_with(a, b, (x, y) -> x * n + y) AS json)))))),
  sum(crc32(to_utf8(format('%d %s', n, json_format(CAST(reduce(a, n, (s, x) -> s * 3 % 1000 + coalesce(x, n), s -> s + n) AS json)))))),
  sum(crc32(to_utf8(format('%d %s', n, json_format(CAST(transform(a, x -> reduce(b, x, (s, y) -> s + coalesce(y, x), s -> s)) AS json)))))),
  sum(crc32(to_utf8(format('%d %s', n, json_format(CAST(filter(a, x -> any_match(b, y -> y > x)) AS json)))))),
  sum(crc32(to_utf8(format('%d %s', n, json_format(CAST(array_sort(array_remove(filter(a, x -> x >= 0), 0), (x, y) -> CAST(sign(y % 3 - x % 3) AS integer)) AS json)))))),
  sum(crc32(to_utf8(format('%d %s', n, json_format(CAST(array_sort(map_values(map_zip_with(array_histogram(a), array_histogram(b), (k, v, w) -> k * v - coalesce(w, n)))) AS json)))))),
  sum(crc32(to_utf8(format('%d %s', n, json_format(CAST(map_keys(map_concat(map(ARRAY[n % 3, 3], ARRAY[1, 2]), map(ARRAY[4, n % 4], ARRAY[3, 4]))) AS json))))))
  FROM (SELECT n, if(n % 13 > 0, transform(repeat(0, CAST(n % 6 AS integer)), x -> r) || transform(sequence(0, n % 4), i -> nullif(r / (i + 1) % 7, 6))) a,
  filter(transform(sequence(1, 4), i -> nullif(r / (i * 11) % 9, 8)), x -> n % 5 > 0) b
  FROM (SELECT n, crc32(to_big_endian_64(n)) r FROM UNNEST(sequence(1, 3000)) t(n)))
