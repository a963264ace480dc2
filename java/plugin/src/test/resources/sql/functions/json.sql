CREATE TABLE t(id INT, doc STRING, name STRING, at TIMESTAMP) USING parquet;
INSERT INTO t VALUES
  (1, '{"a":1,"b":"a string that is not short","c":{"d":[1.50, null]}}', 'b', TIMESTAMP '2024-03-10 03:00:00.123456'),
  (2, r'{"a":null,"b":"\u00e9\n","a":2,"b":null,"c":["😀"]}', 'c', TIMESTAMP '1850-01-01 00:00:00'),
  (3, '{"a":3,"b":"cut', 'a', NULL), (4, 'not JSON', NULL, NULL), (5, '', '', NULL), (6, NULL, 'a', NULL), (7, '[1]', 'a', NULL),
  (8, '{"a":"text","c":{"d":true},"":-0}', '', NULL);
CREATE TABLE odd USING parquet AS SELECT * FROM t UNION ALL VALUES (9, "{'a':9,'b':'single'}", 'b', NULL), (10, '{"a":10}', string(X'FF'), NULL);
CREATE TABLE maps USING parquet AS SELECT map(id, struct(name)) m FROM t;
-- order: exact
SELECT id, json_tuple(doc, 'a', 'b', 'c', 'a', 'none', CAST(NULL AS STRING), name) FROM t;
SELECT id, x FROM t LATERAL VIEW OUTER json_tuple(doc, 'a', 'b') v AS x, y WHERE y IS NULL;
SELECT count(*) FROM t LATERAL VIEW json_tuple(doc, 'a') v AS x;
-- allow: Deferred rows
SELECT id, json_tuple(doc, 'a', name) FROM odd;
-- allow: JVM expression
SELECT id, json_tuple(collate(doc, 'UTF8_LCASE'), 'a') FROM odd;
SELECT json_tuple(doc, string(1 DIV (id - 6))) FROM t;
-- These share one scan, also within branches.
SELECT id, get_json_object(doc, '$.a'), IF(id % 2 = 0, get_json_object(doc, '$.b'), get_json_object(doc, '$.c.d[0]')), json_object_keys(doc)
FROM t WHERE coalesce(get_json_object(doc, '$.a'), '') != '1';
SELECT id, from_json(doc, 'a INT, bad STRING, c STRUCT<d: ARRAY<DOUBLE>>') FROM t WHERE id != 2;
SELECT from_json(doc, 'a INT', map('mode', 'FAILFAST')) FROM t WHERE id = 3;
SELECT from_json(doc, 'a INT', map('mode', 'DROPMALFORMED')) FROM t;
SELECT from_json(doc, 'a INT, _corrupt_record INT') FROM t;
-- allow: JVM expression
SELECT to_json(struct(date(at)), map('dateFormat', 'HH')) FROM t;
-- The tokens of these outgrow a batch, which is then cut.
CREATE TABLE large USING parquet AS SELECT concat('[', repeat('1,', 400000), id, ']') doc FROM range(0, 12, 1, 1);
SELECT json_array_length(doc), get_json_object(doc, '$[5]'), from_json(doc, 'ARRAY<INT>')[400000] FROM large;
SET spark.sql.columnNameOfCorruptRecord=bad;
SELECT id, from_json(doc, 'a INT, bad STRING') FROM t WHERE id != 2;
SET spark.sql.json.enablePartialResults=false;
-- allow: Deferred rows
SELECT id, from_json(doc, 'b STRING, c STRUCT<d: ARRAY<DOUBLE>, e INT>') FROM t;
SET spark.sql.jsonGenerator.ignoreNullFields=false;
SELECT to_json(struct(name, at, array(name))) FROM t;
SELECT to_json(m) FROM maps;
SET spark.sql.files.supportSecondOffsetFormat=false;
SELECT to_json(struct(at)) FROM t;
SET spark.sql.legacy.timeParserPolicy=EXCEPTION;
SELECT from_json(concat('{"d":"2024-1-', id, '"}'), 'd DATE', map('dateFormat', 'yyyy-MM-dd')) FROM t;
SET spark.sql.legacy.timeParserPolicy=LEGACY;
-- allow: JVM expression
SELECT to_json(struct(at)), from_json(concat('{"d":"2024-13-', id, '"}'), 'd DATE') FROM t;
-- Whether a path is computed beside a null document depends on Spark's version.
CREATE TABLE absent USING parquet AS SELECT string(NULL) doc, 0 zero;
-- allow: Deferred rows
SELECT get_json_object(doc, string(1 DIV zero)) FROM absent;
