CREATE TABLE t USING parquet AS SELECT /*+ COALESCE(1) */ * FROM VALUES
  (1, 'a:1,b:2,a:3', 'x', 'İzmir ΟΔΟΣ straße'), (NULL, 'k', 'y', 'ÉCOLE d''été'), (1, NULL, '7', NULL) AS v(n, s, bad, name);

-- Spark never computes the arguments that would fail here.
-- allow: Deferred rows
SELECT elt(n, s, string(int(bad))), locate(string(int(bad)), s, nullif(n, 1)), locate(nullif(s, s), string(int(bad)), n) FROM t;
SELECT elt(n + 1, s, string(int(bad))) FROM t;
SELECT elt(n + 2, s, s) FROM t;
SELECT concat_ws(nullif(s, s), string(int(bad))) FROM t;

SELECT split_part(s, ',', 3), split_part(s, ',', -4) FROM t;
SELECT str_to_map(s) FROM t;
SET spark.sql.mapKeyDedupPolicy = LAST_WIN;
SELECT str_to_map(s) FROM t;

SELECT upper(name), lower(name), initcap(name), base64(repeat(name, 9)) FROM t;
SET spark.sql.icu.caseMappings.enabled = false;
SET spark.sql.chunkBase64String.enabled = false;
SELECT upper(name), lower(name), initcap(name), base64(repeat(name, 9)) FROM t;

SELECT regexp_extract(s, '(a)', 2) FROM t;
SELECT regexp_replace(s, 'a', concat('$', bad)) FROM t;
SELECT to_binary(bad, 'hex') FROM t;
SELECT encode(name, 'US-ASCII') FROM t;
