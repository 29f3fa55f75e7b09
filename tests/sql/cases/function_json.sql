json_parse(' {"b": [1, 2.50, 1e2, -0, -0.0, 12345678901234567890123, true, null], "a": {"y": 1, "x": 2, "y": 3}} '), json_parse('"a\u00e9\/\n\u001f😀"'), json_parse('null'), json_parse(NULL)
json_parse('[0.1234567890123456789012, 1e400, 1E-7, 100000000.0]'), json_parse('{"😀": 1, "～": 2, "a": 3, "B": 4}')
SELECT j, try(json_parse(j)) FROM (VALUES '', '{', '[1,]', '{"a":1,}', '01', '1.', '+1', 'NaN', 'tru', 'truex', '1 2', '{} x', '''a''', '"\x"', '[1}', '{"a"}', '{a:1}', '"' || chr(9) || '"', '[[]]', '{"":{}}') t(j)
json_parse('{')
json_format(JSON '[1, "a"]'), json_format(JSON '"a"'), json_format(NULL)
json_format('a')
SELECT p, json_extract(j, p), json_extract_scalar(j, p), json_size(j, p)
  FROM (VALUES '{"z": {"b": 1.50, "a": [1e2, "x\ty😀", null, {"k": true}]}, "a b": "", "0": 7, "z": 2, "q\"": -0, "東:_": 12345678901234567890}') t(j),
  (VALUES '$', '$.z', '$.z.b', '$.z.a', '$.z.a[0]', '$.z.a[1]', '$.z.a[2]', '$.z.a[3].k', '$.z.a[4]', '$.z.a.1', '$["a b"]', '$[0]', '$[z]["b"]', '$["q\""]', '$.東:_', '$.none.x', '$.z.b.c', '$.Z', NULL) u(p)
SELECT j, json_extract(j, '$.a'), json_extract_scalar(j, '$.a'), json_size(j, '$.a') FROM (VALUES '', 'x', '{"a": 1, broken', '{"b": x, "a": 1}', '{"a": [1, ', '{"\u0061": 1}', '[1]', '{"a": 1}{', '{"a"', NULL) t(j)
json_extract(JSON '{"a": [1]}', '$.a'), json_extract_scalar(JSON '"x"', '$'), json_size(JSON '[1, [2, 3]]', '$'), json_extract('1', NULL), json_extract_scalar('1', NULL), json_size('1', NULL)
json_extract('{}', 'a')
json_extract('{}', '$.a[*]')
json_extract('{}', '$..a')
json_extract_scalar('{}', '$.a-b')
json_extract_scalar('[1]', '$[-1]')
json_extract_scalar('{}', '$[''a'']')
json_size('{}', '')
json_array_length('[]'), json_array_length('[1, [2, 3], {"a": 1}]'), json_array_length('{}'), json_array_length('[1,'), json_array_length('x'), json_array_length(JSON '[null]'), json_array_length(CAST(NULL AS varchar))
SELECT n, json_format(json_array_get('["a", 1.50, {"b": 1, "a": [2.50]}, null, true]', n)) FROM (VALUES -6, -5, -1, 0, 1, 2, 3, 5, NULL) t(n)
json_array_get(JSON '[[1]]', 0), json_array_get('{}', 0), json_array_get('[]', -1), json_array_get('[1]', NULL)
json_array_contains('[1, "a", true, 2.5]', 1), json_array_contains('[1.0]', 1), json_array_contains('[1]', 1e0), json_array_contains('[2.5]', 2.5), json_array_contains('["a"]', 'a'), json_array_contains('[[true]]', true), json_array_contains(JSON '[false]', false), json_array_contains('{}', 1), json_array_contains('[x', 1), json_array_contains('[null]', CAST(NULL AS bigint))
is_json_scalar('1'), is_json_scalar('null'), is_json_scalar('[1]'), is_json_scalar(JSON '{}'), is_json_scalar(CAST(NULL AS varchar))
is_json_scalar('[')
is_json_scalar('')
SELECT j, json_value(j, 'lax $'), json_query(j, 'lax $'), json_exists(j, 'lax $'), json_query(j, 'lax $' OMIT QUOTES),
  json_query(j, 'lax $' WITH CONDITIONAL ARRAY WRAPPER), json_exists(j, 'lax $' TRUE ON ERROR) FROM (VALUES '1', '1.50', '1e2', '-0', '-0.0',
  '1e999', '12345678901', '123456789012345678901234', '"a\"é😀\n"', 'true', 'null', '[1, {}]', '[]', '{"b": 1.50, "a": 2, "b": 3}', '', 'x',
  '1 2', '[1] x', '[1', '{"a":}', NULL) t(j)
SELECT j, json_value(j, 'lax $' RETURNING integer), json_value(j, 'lax $' RETURNING bigint), json_value(j, 'lax $' RETURNING double),
  json_value(j, 'lax $' RETURNING boolean), json_value(j, 'lax $' RETURNING decimal(4, 1)), json_value(j, 'lax $' RETURNING date),
  json_value(j, 'lax $' RETURNING timestamp), json_value(j, 'lax $' RETURNING varchar(5)) FROM (VALUES '1', '0', '1.55', '2.5',
  '12345678901', '"7"', '"abc"', '"true"', 'true', '"2025-01-02"', 'null') t(j)
SELECT j, json_query(j, 'lax $.a' WITH WRAPPER), json_query(j, 'strict $.a' WITH WRAPPER), json_query(j, 'lax $[*]' WITH WRAPPER),
  json_query(j, 'strict $[*]' WITH WRAPPER), json_query(j, 'lax $.*' WITH WRAPPER), json_query(j, 'strict $.*' WITH WRAPPER),
  json_query(j, 'lax $[0]' WITH WRAPPER), json_query(j, 'strict $[1]' WITH WRAPPER), json_query(j, 'lax $[last]' WITH WRAPPER),
  json_query(j, 'strict $[last]' WITH WRAPPER), json_query(j, 'strict $..a' WITH WRAPPER), json_query(j, 'lax $[*].a[*]' WITH CONDITIONAL WRAPPER),
  json_query(j, 'lax $[*]'), json_value(j, 'lax $.a[*]'), json_exists(j, 'strict $[*]' UNKNOWN ON ERROR),
  json_exists(j, 'strict $.*' UNKNOWN ON ERROR), json_exists(j, 'strict $[0]' UNKNOWN ON ERROR), json_exists(j, 'lax $.a')
  FROM (VALUES '1', 'null', '[]', '{}', '{"a": null}', '{"b": {"a": 3}, "a": [1, 2]}', '[{"a": 1}, 2, [{"a": 3}], {"a": [4]}]',
  '{"A": 1}', '{"a": {"a": 1}}', '{"a": [7]}') t(j)
json_value('{"a b": 1}', 'lax $."a b"'), json_value('{"A": 2, "a": 3}', 'lax $ . A'), json_value('{"a\"": 4}', 'lax $."a"""'),
  json_value('{"last": 5}' FORMAT JSON, 'strict $.last' NULL ON EMPTY NULL ON ERROR), json_value(NULL, 'lax $.a'),
  json_query('"a"', 'lax $' RETURNING varchar WITHOUT ARRAY WRAPPER KEEP QUOTES ON SCALAR STRING NULL ON ERROR)
SELECT sum(json_value(j, 'lax $.n' RETURNING int)), json_value(max(j), 'lax $.n'), transform(array_agg(j ORDER BY j), x -> json_value(x, 'lax $.n'))
  FROM (VALUES '{"n": 1}', '{"n": 2}') t(j)
json_value('{}', '$.a')
json_value('1', 'lax $' RETURNING json)
json_query('[1]', 'lax $' WITH WRAPPER OMIT QUOTES)
refused: json_query('[1]', 'lax $[*]?(@ > 0)')
refused: json_value('[1]', 'lax $.size()')
refused: json_value('[1]', 'lax $[0 to 1]')
refused: json_value('[1]', 'lax $..a..b')
refused: json_value('1', 'lax $.a' DEFAULT 'x' ON EMPTY)
refused: json_query('1', 'lax $' ERROR ON ERROR)
refused: json_exists('1', 'lax $' PASSING 1 AS x)
refused: json_object('a': 1)
