-- One file fixes the order of arrival. Spark keeps that order only up to 128 groups per task.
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
  IF(id % 11 = 7, NULL, named_struct('a', nullif(id % 4, 0), 'b', array(id / 2D, double('-0.0')), 'c', CAST(id - 70 AS DECIMAL(30,1)))) AS c_record,
  IF(id % 11 = 8, NULL, map(id, array(CAST(h AS DECIMAL(25,3)), NULL), -id - 1, NULL)) AS c_map
FROM (SELECT id, xxhash64(id % 140) AS h FROM range(0, 300, 1, 1));
SELECT id % 7, collect_list(c_bool), collect_list(c_tiny), collect_list(c_small), collect_list(c_int),
  collect_list(c_long), collect_list(c_float), collect_list(c_double), collect_list(c_narrow), collect_list(c_wide),
  collect_list(c_text), collect_list(c_label), collect_list(c_bytes), collect_list(c_day), collect_list(c_instant),
  collect_list(c_local), collect_list(c_months), collect_list(c_seconds), collect_list(c_list), collect_list(c_record),
  collect_list(c_map) FROM t GROUP BY 1;
SELECT id % 7, collect_set(c_bool), collect_set(c_tiny), collect_set(c_small), collect_set(c_int), collect_set(c_long),
  collect_set(c_float), collect_set(c_double), collect_set(c_narrow), collect_set(c_text), collect_set(c_label),
  collect_set(c_bytes), collect_set(c_day), collect_set(c_instant), collect_set(c_local), collect_set(c_months),
  collect_set(c_seconds), collect_set(c_list), collect_set(c_record) FROM t GROUP BY 1;
SELECT collect_set(c_bool), collect_set(c_tiny), collect_set(c_small), collect_set(c_int), collect_set(c_long),
  collect_set(c_float), collect_set(c_double), collect_set(c_narrow), collect_set(c_text), collect_set(c_label),
  collect_set(c_bytes), collect_set(c_day), collect_set(c_instant), collect_set(c_local), collect_set(c_months),
  collect_set(c_seconds), collect_set(c_list), collect_set(c_record), collect_list(c_text) FROM t;
SELECT id % 3, collect_set(c_wide), collect_set(c_bytes), collect_list(c_record), collect_list(c_map) FROM t GROUP BY 1;
SELECT collect_list(id), collect_set(c_text), collect_list(NULL) FROM t WHERE id % 1000 = 999;
SELECT c_bool, collect_list(c_int) FILTER (WHERE id > 280), collect_set(c_day) FILTER (WHERE c_bool), max(c_text) FROM t GROUP BY 1;
-- Numbers hash as the narrowest type that holds them.
SELECT collect_set(id / 4 - 9), collect_set(CAST(shiftleft(1L, CAST(id AS INT)) AS FLOAT)),
  collect_set(-CAST(shiftleft(1L, CAST(id AS INT)) AS DOUBLE)), collect_set(shiftleft(-3L, CAST(id AS INT))),
  collect_set(CAST(id * id * 99991 / 8 AS DECIMAL(15,3))) FROM t;
-- A field or an element has its own rules for nulls and padding.
SELECT collect_set(struct(c_bool, c_tiny, c_float, c_wide, c_bytes, c_day, NULL, c_list)) FROM t;
SELECT collect_set(array(c_wide, NULL)), collect_set(array(c_small, NULL)), collect_set(array(c_record)), collect_set(array(c_bool)) FROM t;
-- Scala sizes a set's table for the largest part that is merged into it.
CREATE TABLE parts USING parquet AS SELECT id % 2 AS k, id * 37 AS n FROM range(0, 200, 1, 2);
SELECT k, collect_set(n), collect_set(n % 4096), collect_set(n) FILTER (WHERE n % 5 = 0) FROM parts GROUP BY k;
SELECT k, sort_array(collect_list(DISTINCT n % 9)), sort_array(collect_list(n)), sort_array(collect_set(n % 7)) FROM parts GROUP BY k;
