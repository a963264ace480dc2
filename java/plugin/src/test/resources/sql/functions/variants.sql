CREATE TABLE t(id INT, doc STRING) USING parquet;
INSERT INTO t VALUES (1, '{"b":{"d":[1,2.50],"c":"é"},"a":1}'), (2, '{"a":"x"}'), (3, 'null'), (4, NULL), (5, '{"a":1,"a":2}'), (6, '{"a":');
SELECT id, parse_json(doc):a::STRING, parse_json(doc):b, parse_json(doc):b.d[1]::DECIMAL(3,1), is_variant_null(parse_json(doc)) FROM t WHERE id < 5;
-- A struct of two binaries is no variant.
SELECT to_json(named_struct('value', binary(doc), 'metadata', X'010000')) FROM t;
SELECT parse_json(doc) FROM t WHERE id = 5;
SELECT parse_json(doc) FROM t WHERE id = 6;
SELECT variant_get(parse_json(doc), '$.a', 'int') FROM t WHERE id < 5;
SELECT variant_get(parse_json(doc), 'a') FROM t WHERE id = 1;
-- allow: JVM expression
SELECT to_json(v), try_variant_get(v, '$.bytes', 'binary'), variant_get(v, '$.f', 'double'), variant_get(v, '$.f'), variant_get(v, '$.f', 'string')
FROM (SELECT to_variant_object(named_struct('bytes', binary(doc), 'f', float(id / 10))) v FROM t);
-- allow: JVM expression
SELECT CAST(CAST(date_from_unix_date(id) AS VARIANT) AS DATE), CAST(CAST(timestamp_seconds(id) AS VARIANT) AS TIMESTAMP) FROM t;
SET spark.sql.variant.allowDuplicateKeys=true;
-- allow: Deferred rows
SELECT try_parse_json(doc) FROM t;
