-- rerun: ansi off
CREATE TABLE t USING parquet AS SELECT /*+ COALESCE(1) */ CAST(id AS INT) id, nullif(CAST(id % 5 AS INT), 4) n,
  CASE id % 3 WHEN 0 THEN true WHEN 1 THEN false END p, CASE id DIV 3 % 3 WHEN 0 THEN true WHEN 1 THEN false END q,
  CASE id % 4 WHEN 0 THEN 'not a number, and long' WHEN 1 THEN NULL ELSE CAST(id AS STRING) END s,
  IF(id % 7 = 0, NULL, array(id, NULL)) a FROM range(120);
SELECT p AND q, p OR q, p AND (q OR n > 1), NOT p OR id > 100 OR s LIKE '%1', IF(p, n, id), IF(q, a, array(7L)),
  CASE WHEN p THEN s WHEN q THEN 'q' END, CASE n WHEN 0 THEN 1.5 WHEN 1 THEN 12345678901234567890.5 ELSE id END,
  coalesce(n, id), coalesce(s, CAST(n AS STRING), 'none'), nvl2(a, 1, 2), nullif(n, 2) FROM t;
SELECT id FROM t WHERE (p OR q) AND n < 3 AND id > 10 AND id % 2 = 0;

-- Rows that a branch never reaches cannot fail.
SELECT IF(n = 0, -1, id / n), n != 0 AND id % n = 0, n = 0 OR id % n = 0, coalesce(id, 1 / n),
  CASE WHEN s LIKE 'not%' THEN 0 ELSE CAST(s AS INT) END FROM t;
SELECT id FROM t WHERE id % 4 != 0 AND CAST(s AS INT) > 50;
-- allow: Deferred rows
SELECT IF(id % 4 = 0, NULL, id) + int(s), bigint(s) / IF(id % 4 = 0, NULL, id), try_divide(smallint(s), id % 4),
  concat(IF(id % 4 = 0, NULL, s), string(tinyint(s))) FROM t;
-- allow: Deferred rows
SELECT IF(id % 4 = 0, NULL, id) / CAST(s AS INT) FROM t;
-- allow: Deferred rows
SELECT least(IF(id % 4 = 0, NULL, id), CAST(s AS INT)) FROM t;
-- allow: Deferred rows
SELECT p AND CAST(s AS INT) > 0 FROM t WHERE p IS NULL;

-- allow: JVM expression
SELECT id, n + rand(1), IF(p, rand(2), 0), q AND rand(3) < 0.5, monotonically_increasing_id() FROM t;
-- allow: JVM expression
SELECT sentences(upper(s)), transform(a, x -> x + n), size(sentences(s)) + 1, IF(id < 0, raise_error('never'), id) FROM t;
-- allow: JVM expression
SELECT IF(id = 50, raise_error('once'), id) FROM t;
SELECT id + (SELECT max(n) FROM t), s LIKE (SELECT concat(min(s), '%') FROM t) FROM t WHERE id > (SELECT avg(id) FROM t);
