CREATE TABLE t USING parquet AS SELECT id, int(log2(id + 1) * 2) AS k, IF(id % 5 = 0, NULL, hash(id)) AS n, concat('value ', id * id) AS s,
  array(0d, -0d, double('NaN'), id / 3)[int(id % 4)] AS x, float(id / 3) AS f, CAST(id / 7 AS DECIMAL(12, 3)) AS d, CAST(-id AS DECIMAL(30, 3)) AS wide,
  named_struct('a', array(id % 70, NULL), 'b', string(id % 3)) AS record, map(id % 99, id % 2 = 0) AS pairs FROM range(0, 6000, 1, 2);
-- The groups have from one row to thousands, which covers linear counting, the biased range and the raw estimate.
SELECT k, approx_count_distinct(id), approx_count_distinct(n, 0.39), approx_count_distinct(s, 0.2), approx_count_distinct(x, 0.15),
  approx_count_distinct(f, 0.1), approx_count_distinct(d, 0.07) FROM t GROUP BY k;
SELECT approx_count_distinct(wide, 0.3), approx_count_distinct(record, 0.3), approx_count_distinct(pairs, 0.3), approx_count_distinct(id % 2 = 0, 0.3),
  approx_count_distinct(s, 0.03), approx_count_distinct(n, 0.3) FILTER (WHERE id < 0), approx_count_distinct(NULL, 0.3) FROM t;
SELECT k % 2, id % 3, approx_count_distinct(s, 0.2), count(*) FROM t WHERE id < 900 GROUP BY CUBE(k % 2, id % 3);
SELECT k, approx_count_distinct(s, 0.2), count(DISTINCT id % 7) FROM t WHERE id < 500 GROUP BY k;
