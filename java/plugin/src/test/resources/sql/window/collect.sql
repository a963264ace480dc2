CREATE TABLE t USING parquet AS SELECT id, IF(id < 90, 0, id % 9) AS g, id div 3 AS k,
  IF(id % 7 = 0, NULL, hash(id % 29)) AS i, IF(id % 5 = 1, NULL, left(sha1(string(id % 40)), CAST(id % 40 AS INT))) AS s,
  element_at(array(double('NaN'), double('-0.0'), 0D, id / 8D, NULL), CAST(id % 5 + 1 AS INT)) AS d,
  unhex(left(sha1(string(id % 20)), CAST(id % 4 * 2 AS INT))) AS b, CAST(id % 25 AS DECIMAL(30,2)) * 1e18BD AS w,
  IF(id % 6 = 0, NULL, named_struct('a', id % 4, 'b', array(string(id % 3), NULL))) AS r, map(id, array(id)) AS m
FROM range(0, 140, 1, 1);
SELECT id, collect_list(i) OVER f, collect_list(s) OVER f, collect_list(r) OVER f, collect_list(m) OVER f, collect_list(NULL) OVER f,
  collect_set(i) OVER f, collect_set(s) OVER f, collect_set(d) OVER f, collect_set(b) OVER f, collect_set(w) OVER f,
  collect_set(r) OVER f, collect_set(1) OVER f, sum(i) OVER f FROM t WINDOW f AS (PARTITION BY g ORDER BY id);
SELECT id, collect_list(s) OVER f, collect_set(i) OVER f, collect_set(b) OVER f FROM t
WINDOW f AS (PARTITION BY g ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING);
SELECT id, collect_list(i) OVER (PARTITION BY g ORDER BY id ROWS BETWEEN 2 PRECEDING AND 1 FOLLOWING),
  collect_set(s) OVER (PARTITION BY g ORDER BY id ROWS BETWEEN 30 PRECEDING AND 4 PRECEDING),
  collect_list(r) OVER (PARTITION BY g ORDER BY id ROWS BETWEEN 2 FOLLOWING AND UNBOUNDED FOLLOWING),
  collect_set(i) OVER (PARTITION BY g ORDER BY id ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING),
  collect_set(i) OVER (PARTITION BY g ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND 9 FOLLOWING) FROM t;
SELECT id, collect_list(id) OVER (ORDER BY k RANGE BETWEEN 2 PRECEDING AND 5 FOLLOWING),
  collect_set(i) OVER (ORDER BY k RANGE BETWEEN CURRENT ROW AND CURRENT ROW),
  collect_set(s) OVER (ORDER BY k RANGE BETWEEN UNBOUNDED PRECEDING AND 3 PRECEDING),
  collect_list(d) OVER (ORDER BY k RANGE BETWEEN 40 FOLLOWING AND UNBOUNDED FOLLOWING) FROM t;
