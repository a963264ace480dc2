-- The engine makes the groups, and Spark's code computes these functions.
SET spark.sql.objectHashAggregate.sortBased.fallbackThreshold=100000;
CREATE TABLE t USING parquet AS SELECT id, id % 4 AS k, IF(id % 3 = 0, 0, id % 211) AS many, IF(id % 5 = 0, NULL, hash(id) % 90) AS n,
  concat(IF(id % 3 = 0, 'Name ', 'name '), id % 13) AS s, CAST(id / 7 AS DECIMAL(9, 2)) AS d FROM range(0, 700, 1, 3);
-- allow: JVM expression
SELECT many, histogram_numeric(n, 3), count_min_sketch(s, 0.5d, 0.9d, 1), histogram_numeric(id + 1, 2) FILTER (WHERE k = 1), sum(d), max(s) FROM t GROUP BY many;
-- allow: JVM expression
SELECT k, hll_sketch_agg(s), theta_sketch_agg(n), kll_sketch_agg_bigint(n, 1000), approx_top_k(s, 3), bitmap_construct_agg(id) FROM t GROUP BY k;
-- allow: JVM expression
SELECT hll_union_agg(a), theta_intersection_agg(b), bitmap_or_agg(c), approx_top_k_estimate(approx_top_k_combine(d, 50), 3)
  FROM (SELECT hll_sketch_agg(s) a, theta_sketch_agg(n) b, bitmap_construct_agg(id) c, approx_top_k_accumulate(s, 50) d FROM t GROUP BY k);
-- allow: JVM expression
SELECT histogram_numeric(n, 3), hll_sketch_agg(s), count(*) FROM t WHERE id % 1000 = 999;
-- allow: JVM expression
SELECT k, count_min_sketch(DISTINCT n, 0.5d, 0.9d, 1), count_min_sketch(s, 0.5d, 0.9d, 2) FROM t GROUP BY k;
-- allow: JVM expression
SELECT k, many % 2, count_min_sketch(n + (SELECT max(n) FROM t), 0.5d, 0.9d, 1), percentile(id, array(0.5), k + (SELECT max(k) FROM t)) FROM t GROUP BY ROLLUP(k, many % 2);
-- allow: JVM expression
SELECT k, min(c), max(c), max_by(id, c), approx_count_distinct(c), collect_list(c), listagg(c) WITHIN GROUP (ORDER BY c DESC)
  FROM (SELECT k, id, s COLLATE UTF8_LCASE AS c FROM t) GROUP BY k;
-- allow: JVM expression
SELECT k, to_json(collect_list(parse_json(string(n)))) FROM t GROUP BY k;
-- allow: JVM expression
SELECT k, bitmap_construct_agg(id * 100) FROM t GROUP BY k;
