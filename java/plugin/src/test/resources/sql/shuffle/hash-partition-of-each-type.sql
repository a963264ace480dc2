-- Each row reaches the partition that Spark sends it to, so that either side of a join can be Spark's.
CREATE TABLE t USING parquet AS SELECT id,
  IF(id % 11 = 0, NULL, id % 3 = 0) AS c_bool,
  IF(id % 11 = 1, NULL, CAST(h % 128 AS TINYINT)) AS c_tiny,
  IF(id % 11 = 2, NULL, CAST(h % 32768 AS SMALLINT)) AS c_small,
  IF(id % 11 = 3, NULL, hash(id)) AS c_int,
  IF(id % 11 = 4, NULL, h) AS c_long,
  IF(id % 11 = 5, NULL, CAST(element_at(array(float('NaN'), float('-0.0'), 0F, float('Infinity'), CAST(h AS FLOAT), id / 8F), CAST(id % 6 + 1 AS INT)) AS FLOAT)) AS c_float,
  IF(id % 11 = 6, NULL, element_at(array(double('NaN'), double('-0.0'), 0D, double('-Infinity'), h / 7D, id / 8D), CAST(id % 6 + 1 AS INT))) AS c_double,
  IF(id % 11 = 7, NULL, CAST(h % 1000000000 / 100 AS DECIMAL(12,2))) AS c_narrow,
  IF(id % 11 = 8, NULL, CAST(shiftright(h, CAST(id % 64 AS INT)) AS DECIMAL(20,0)) * IF(id % 4 = 0, 123456789012345BD, 1BD)) AS c_wide,
  IF(id % 11 = 9, NULL, concat(repeat('é', id % 3), left(sha1(string(id)), CAST(id % 23 AS INT)))) AS c_text,
  IF(id % 11 = 10, NULL, concat('one of a few labels ', id % 4)) AS c_label,
  IF(id % 11 = 0, NULL, unhex(left(sha1(string(id)), CAST(id % 9 * 2 AS INT)))) AS c_bytes,
  IF(id % 11 = 1, NULL, date_from_unix_date(CAST(h % 30000 + 10000 AS INT))) AS c_day,
  IF(id % 11 = 2, NULL, timestamp_micros(h % 1000000000000000)) AS c_instant,
  IF(id % 11 = 3, NULL, CAST(timestamp_micros(h % 1000000000000000) AS TIMESTAMP_NTZ)) AS c_local,
  IF(id % 11 = 4, NULL, make_ym_interval(0, CAST(h % 1000 AS INT))) AS c_months,
  IF(id % 11 = 5, NULL, make_dt_interval(0, 0, 0, h % 100000)) AS c_seconds,
  IF(id % 11 = 6, NULL, slice(array(string(h), NULL, string(id), ''), CAST(id % 4 + 1 AS INT), CAST(id % 3 AS INT))) AS c_list,
  IF(id % 11 = 7, NULL, named_struct('a', nullif(id % 4, 0), 'b', array(id / 2D, double('-0.0')), 'c', CAST(id - 70 AS DECIMAL(30,1)))) AS c_record
FROM (SELECT id, xxhash64(id) AS h FROM range(0, 150, 1, 1));
-- allow: JVM expression
SELECT id, spark_partition_id() FROM (SELECT /*+ REPARTITION(3, c_bool) */ id, c_bool FROM t);
-- allow: JVM expression
SELECT id, spark_partition_id() FROM (SELECT /*+ REPARTITION(3, c_tiny) */ id, c_tiny FROM t);
-- allow: JVM expression
SELECT id, spark_partition_id() FROM (SELECT /*+ REPARTITION(3, c_small) */ id, c_small FROM t);
-- allow: JVM expression
SELECT id, spark_partition_id() FROM (SELECT /*+ REPARTITION(3, c_int) */ id, c_int FROM t);
-- allow: JVM expression
SELECT id, spark_partition_id() FROM (SELECT /*+ REPARTITION(3, c_long) */ id, c_long FROM t);
-- allow: JVM expression
SELECT id, spark_partition_id() FROM (SELECT /*+ REPARTITION(3, c_float) */ id, c_float FROM t);
-- allow: JVM expression
SELECT id, spark_partition_id() FROM (SELECT /*+ REPARTITION(3, c_double) */ id, c_double FROM t);
-- allow: JVM expression
SELECT id, spark_partition_id() FROM (SELECT /*+ REPARTITION(3, c_narrow) */ id, c_narrow FROM t);
-- allow: JVM expression
SELECT id, spark_partition_id() FROM (SELECT /*+ REPARTITION(3, c_wide) */ id, c_wide FROM t);
-- allow: JVM expression
SELECT id, spark_partition_id() FROM (SELECT /*+ REPARTITION(3, c_text) */ id, c_text FROM t);
-- allow: JVM expression
SELECT id, spark_partition_id() FROM (SELECT /*+ REPARTITION(3, c_label) */ id, c_label FROM t);
-- allow: JVM expression
SELECT id, spark_partition_id() FROM (SELECT /*+ REPARTITION(3, c_bytes) */ id, c_bytes FROM t);
-- allow: JVM expression
SELECT id, spark_partition_id() FROM (SELECT /*+ REPARTITION(3, c_day) */ id, c_day FROM t);
-- allow: JVM expression
SELECT id, spark_partition_id() FROM (SELECT /*+ REPARTITION(3, c_instant) */ id, c_instant FROM t);
-- allow: JVM expression
SELECT id, spark_partition_id() FROM (SELECT /*+ REPARTITION(3, c_local) */ id, c_local FROM t);
-- allow: JVM expression
SELECT id, spark_partition_id() FROM (SELECT /*+ REPARTITION(3, c_months) */ id, c_months FROM t);
-- allow: JVM expression
SELECT id, spark_partition_id() FROM (SELECT /*+ REPARTITION(3, c_seconds) */ id, c_seconds FROM t);
-- allow: JVM expression
SELECT id, spark_partition_id() FROM (SELECT /*+ REPARTITION(3, c_list) */ id, c_list FROM t);
-- allow: JVM expression
SELECT id, spark_partition_id() FROM (SELECT /*+ REPARTITION(3, c_record) */ id, c_record FROM t);
-- allow: JVM expression
SELECT id, spark_partition_id() FROM (SELECT /*+ REPARTITION(8, c_label, c_long, c_int, c_list) */ * FROM t);
-- allow: JVM expression
SELECT id, spark_partition_id() FROM (SELECT * FROM t DISTRIBUTE BY id + 1, NULL);
-- The functions hash and xxhash64.
SELECT id, hash(c_bool), hash(c_tiny), hash(c_small), hash(c_int), hash(c_long), hash(c_float), hash(c_double),
  hash(c_narrow), hash(c_wide), hash(c_text), hash(c_label), hash(c_bytes), hash(c_day), hash(c_instant), hash(c_local),
  hash(c_months), hash(c_seconds), hash(c_list), hash(c_record), hash(*), hash(NULL, id, 'constant') FROM t;
SELECT id, xxhash64(c_bool), xxhash64(c_tiny), xxhash64(c_small), xxhash64(c_int), xxhash64(c_long), xxhash64(c_float),
  xxhash64(c_double), xxhash64(c_narrow), xxhash64(c_wide), xxhash64(c_text), xxhash64(c_label), xxhash64(c_bytes),
  xxhash64(c_day), xxhash64(c_instant), xxhash64(c_local), xxhash64(c_months), xxhash64(c_seconds), xxhash64(c_list),
  xxhash64(c_record), xxhash64(*), xxhash64(NULL, id, 'constant') FROM t;
