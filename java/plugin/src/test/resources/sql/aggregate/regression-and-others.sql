CREATE TABLE t USING parquet AS SELECT id, id % 6 AS k, IF(id % 4 = 0 OR id % 6 = 5, NULL, hash(id) / 1e6) AS y, IF(id % 5 = 0, NULL, IF(id % 6 = 1, 3, id / 3)) AS x,
  make_ym_interval(0, hash(id) % 999) AS months, make_dt_interval(0, 0, 0, id * id % 977 / 7) AS span FROM range(0, 200, 1, 3);
SELECT k, regr_count(y, x), regr_avgx(y, x), regr_avgy(y, x), regr_r2(y, x), regr_r2(x, y), regr_sxx(y, x), regr_sxy(y, x), regr_syy(y, x),
  regr_slope(y, x), regr_intercept(y, x), regr_slope(x, y) FILTER (WHERE id > 50) FROM t GROUP BY k;
SELECT regr_slope(y, x), regr_r2(y, x), regr_sxx(y, x) FROM t WHERE id % 1000 = 999;
SELECT k, count_if(y > 0), bool_and(x > 2), bool_or(y > 2000), any_value(k), sum(months), sum(span) FROM t GROUP BY k;
SELECT k, avg(months), avg(span), try_sum(span), try_avg(months) FROM t GROUP BY k;
SELECT id, regr_slope(y, x) OVER w, regr_intercept(y, x) OVER w, regr_r2(y, x) OVER w, regr_sxy(y, x) OVER w, regr_syy(y, x) OVER w FROM t
  WINDOW w AS (PARTITION BY k % 2 ORDER BY id ROWS BETWEEN 40 PRECEDING AND 3 FOLLOWING);
