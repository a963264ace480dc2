-- Every partitioning carries every type.
-- rerun: aqe off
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
FROM (SELECT id, xxhash64(id) AS h FROM range(0, 150, 1, 3));
CREATE TABLE maps USING parquet AS SELECT id, IF(id % 5 = 0, NULL, map(id, array(string(id)), -1, NULL)) AS m FROM range(0, 40, 1, 2);
CREATE TABLE nothing(id INT) USING parquet;
SELECT /*+ REPARTITION(5, id) */ * FROM t;
SELECT /*+ REPARTITION(4) */ * FROM t;
SELECT /*+ REPARTITION(1) */ * FROM t;
SELECT /*+ REPARTITION_BY_RANGE(4, c_text) */ * FROM t;
SELECT /*+ REBALANCE */ * FROM t;
SELECT /*+ REBALANCE(c_label) */ * FROM t;
SELECT /*+ REPARTITION(3, id) */ * FROM maps;
SELECT count(*) FROM (SELECT /*+ REPARTITION(3) */ 1 FROM t);
SELECT /*+ REPARTITION(3, id) */ * FROM nothing;
SELECT id, c_double FROM t ORDER BY c_double DESC NULLS FIRST, id;
SELECT id, c_label FROM t ORDER BY c_label NULLS LAST, c_wide DESC, id;
SELECT id, c_list, c_record FROM t ORDER BY c_list DESC, c_record, id;
SELECT id FROM t ORDER BY id % 7, -id;
SET spark.sql.execution.sortBeforeRepartition=false;
SELECT /*+ REPARTITION(4) */ * FROM t;
-- AQE would replace these with an empty relation.
SET spark.sql.adaptive.enabled=false;
SELECT * FROM nothing ORDER BY id;
SELECT id FROM t WHERE c_int = c_long ORDER BY id;
