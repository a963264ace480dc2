-- A filter that a join or a top-N hands to the scan must not pass an expression that counts rows.
CREATE TABLE t USING parquet AS SELECT id, CAST(id % 7 AS INT) k, concat('s', id % 5) s, date_add(DATE'2020-01-30', CAST(id AS INT)) d FROM range(0, 40, 1, 2);
SELECT * FROM (SELECT id, monotonically_increasing_id() m, rand(1) r FROM t) ORDER BY id DESC LIMIT 3;
SELECT /*+ BROADCAST(b) */ a.* FROM (SELECT id, monotonically_increasing_id() m FROM t) a JOIN (SELECT id FROM t WHERE k = 3) b USING (id);
SELECT /*+ BROADCAST(b) */ a.* FROM (SELECT id FROM t WHERE rand(2) < 0.5) a JOIN (SELECT id FROM t WHERE k = 3) b USING (id);
SELECT /*+ BROADCAST(b) */ a.* FROM (SELECT id FROM t TABLESAMPLE (50 PERCENT) REPEATABLE (3)) a JOIN (SELECT id FROM t WHERE k = 3) b USING (id);
SELECT * FROM (SELECT id, rand(4) r FROM t) WHERE id > 30;
SELECT *, spark_partition_id() FROM (SELECT id, spark_partition_id() p FROM t UNION ALL SELECT id, spark_partition_id() FROM range(0, 6, 1, 3));
SELECT *, monotonically_increasing_id() FROM (SELECT /*+ COALESCE(1) */ id, monotonically_increasing_id() m FROM t);
SELECT id, rand(5) + rand(5), rand(5) FROM t;
