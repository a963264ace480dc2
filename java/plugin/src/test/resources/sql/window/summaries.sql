CREATE TABLE t USING parquet AS SELECT id, IF(id < 150, 0, id % 9) AS g, id DIV 4 AS step, IF(id % 5 = 0 OR id % 9 = 8, NULL, hash(id) % 60) AS n,
  concat(repeat('é', int(id % 9)), id % 7) AS s, hash(id) / 7 AS x, tinyint(hash(id) % 128) AS tiny FROM range(0, 220, 1, 1);
SELECT id, percentile(x, array(0.5, 0.9)) OVER w, mode(s) OVER w, approx_percentile(n, 0.3, 5) OVER w, approx_count_distinct(n) OVER w, bit_or(n) OVER w FROM t
  WINDOW w AS (PARTITION BY g);
SELECT id, percentile(n, array(0.4)) OVER w, mode(n) OVER w, approx_percentile(x, array(0.3), 5) OVER w, approx_count_distinct(x, 0.3) OVER w, bit_xor(tiny) OVER w FROM t
  WINDOW w AS (PARTITION BY g ORDER BY id);
SELECT id, percentile(n, array(0.4)) OVER w, mode(s) OVER w, approx_percentile(n, 0.6, 4) OVER w, approx_count_distinct(s) OVER w,
  bit_and(n | 53) OVER w, bit_or(tiny & n) OVER w, bit_xor(n) OVER w FROM t WINDOW w AS (PARTITION BY g ORDER BY id ROWS BETWEEN 12 PRECEDING AND 2 PRECEDING);
SELECT id, percentile(x, array(0.4)) OVER w, approx_count_distinct(n) OVER w, bit_xor(n) OVER w FROM t WINDOW w AS (PARTITION BY g ORDER BY step RANGE BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING);
SELECT id, median(n) OVER (PARTITION BY g), percentile_disc(0.2) WITHIN GROUP (ORDER BY x DESC) OVER (PARTITION BY step) FROM t;
-- allow: JVM expression
SELECT id, histogram_numeric(n, 3) OVER w, listagg(s, ',') OVER w, max(s COLLATE UTF8_LCASE) OVER w, sum(n) OVER w FROM t WINDOW w AS (PARTITION BY g ORDER BY id);
-- allow: JVM expression
SELECT id, histogram_numeric(x, 2) OVER w, min(s COLLATE UNICODE) OVER w FROM t WINDOW w AS (PARTITION BY g ORDER BY id ROWS BETWEEN 30 PRECEDING AND 30 FOLLOWING);
-- allow: JVM expression
SELECT id, hll_sketch_agg(s) OVER (PARTITION BY g), count_min_sketch(n, 0.5d, 0.5d, 1) OVER (ORDER BY step RANGE BETWEEN UNBOUNDED PRECEDING AND 2 PRECEDING) FROM t;
-- allow: JVM expression
SELECT id, percentile(x, 0.5, n) OVER (ORDER BY id) FROM t;
