-- rerun: ansi off
-- Group 0 has only nulls, 1 has a NaN, 2 an infinity, 3 a constant, and 7 a single row.
CREATE TABLE t USING parquet AS SELECT id, IF(id = 50, 7, id % 6) AS k,
  CASE WHEN id % 6 = 0 OR id % 11 = 0 THEN NULL WHEN id = 7 THEN double('NaN') WHEN id = 8 THEN double('Infinity')
    WHEN id % 6 = 3 THEN 2.5D ELSE id * id % 17 / 4D END AS x,
  IF(id % 7 = 0, NULL, CAST(id * 31 % 23 AS INT)) AS y, CAST(id / 7 AS DECIMAL(9, 2)) AS d FROM range(0, 180, 1, 3);
SELECT k, stddev(x), stddev_pop(x), variance(x), var_pop(y), stddev(d), skewness(x), kurtosis(x), kurtosis(y),
  covar_pop(x, y), covar_samp(x, y), corr(y, d) FROM t GROUP BY k;
SELECT stddev(x), variance(y), skewness(y), kurtosis(d), covar_samp(y, d), corr(y, id), corr(x, y) FROM t;
SELECT stddev(x), var_pop(x), skewness(x), kurtosis(x), covar_pop(x, y), corr(x, y) FROM t WHERE id % 200 = 199;
SELECT k, corr(x, y) FROM t WHERE k <> 3 GROUP BY k;
SELECT k, stddev(x) FILTER (WHERE id > 10), stddev(x), kurtosis(y) FILTER (WHERE x > 1), covar_samp(x, y) FILTER (WHERE y < 9)
FROM t GROUP BY k;
SELECT k, stddev(DISTINCT x), skewness(DISTINCT x), variance(y), covar_pop(y, d) FROM t GROUP BY k;
SELECT k, stddev(DISTINCT x), var_pop(DISTINCT y) FILTER (WHERE id > 20), covar_pop(DISTINCT x, y), kurtosis(d) FROM t GROUP BY k;
SELECT variance(DISTINCT y), corr(DISTINCT y, k), stddev(d) FROM t;
