CREATE TABLE t USING parquet AS SELECT /*+ COALESCE(1) */ id,
  IF(id % 3 = 0, NULL, named_struct('n', nullif(id, 4), 'inner', IF(id % 2 = 0, NULL, named_struct('s', repeat('x', id))))) r
FROM range(20);
SELECT r, r.n, r.inner, r.inner.s, r.inner IS NULL, named_struct('id', id + 1, 'r', r, 'none', NULL), struct() FROM t WHERE id != 7;
SELECT IF(id > 5, array(1, NULL), array()), IF(id > 6, map('a', array(1.5)), map()), coalesce(r.inner, named_struct('s', 'a long default value')),
  IF(id > 7, INTERVAL '-1-2' YEAR TO MONTH, NULL), IF(id > 8, INTERVAL '-1 02:03:04.5' DAY TO SECOND, NULL),
  IF(id > 9, TIMESTAMP'1969-07-20 20:17:40.5', NULL), IF(id > 10, TIMESTAMP_NTZ'2020-01-01 00:00:00', NULL),
  IF(id > 11, -12345678901234567890123.45, NULL), IF(id > 12, X'00FF', NULL) FROM t;
