-- rerun: aqe off
CREATE TABLE t USING parquet AS SELECT id, CAST(id % 7 AS INT) k, 'a long enough string ' || id s FROM range(0, 90, 1, 3);
CREATE TABLE u USING parquet AS SELECT id * 2 id, CAST(id % 5 AS INT) k, NULLIF(string(id % 3), '0') s FROM range(0, 40, 1, 2);
CREATE TABLE nothing (id BIGINT, k INT, s STRING) USING parquet;
-- order: exact
SELECT * FROM t UNION ALL SELECT * FROM nothing UNION ALL SELECT id + 1, NULL, s FROM u;
SELECT k, s FROM t UNION SELECT k, s FROM u;
SELECT * FROM nothing UNION ALL SELECT * FROM nothing;
SELECT k, sum(id) FROM (SELECT * FROM t UNION ALL SELECT * FROM u UNION ALL SELECT * FROM t) GROUP BY k ORDER BY k;
SELECT count(*) FROM (SELECT * FROM t UNION ALL SELECT * FROM u);
SELECT /*+ BROADCAST(d) */ * FROM (SELECT * FROM t UNION ALL SELECT * FROM u) f JOIN (SELECT id FROM u WHERE k = 1) d USING (id);
SELECT /*+ BROADCAST(d) */ * FROM t JOIN (SELECT id FROM u WHERE k = 1 UNION ALL SELECT max(id) FROM t) d USING (id);
-- A union within a branch, beside a shuffle.
SELECT /*+ BROADCAST(u) */ id FROM (SELECT id FROM t UNION ALL SELECT k FROM u) JOIN u USING (id)
UNION ALL SELECT sum(id) FROM t GROUP BY k;
-- Children that are partitioned alike need no shuffle on Spark 4.1.
SELECT k, sum(n) FROM (SELECT k, count(*) n FROM t GROUP BY k UNION ALL SELECT k, count(*) FROM u GROUP BY k) GROUP BY k;
SELECT sum(n) FROM (SELECT count(*) n FROM t UNION ALL SELECT count(*) FROM u UNION ALL SELECT count(*) FROM nothing);
SELECT /*+ SHUFFLE_HASH(u) */ * FROM (SELECT k, max(id) FROM t GROUP BY k UNION ALL SELECT k, min(id) FROM t GROUP BY k) JOIN u USING (k);
SELECT 10 DIV id FROM u UNION ALL SELECT id FROM t;
-- allow: JVM expression
SELECT *, monotonically_increasing_id() FROM (SELECT id, rand(1), spark_partition_id() FROM t UNION ALL SELECT id, rand(1), spark_partition_id() FROM u);
SET spark.gluten.sql.columnar.union = false;
-- allow: Spark operator Union
SELECT k, sum(n) FROM (SELECT k, count(*) n FROM t GROUP BY k UNION ALL SELECT k, count(*) FROM u GROUP BY k) GROUP BY k;
