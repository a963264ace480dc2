-- An array of results is compared exactly, and a bare float only nearly.
SET spark.sql.objectHashAggregate.sortBased.fallbackThreshold=100000;
CREATE TABLE t USING parquet AS SELECT id, id % 7 AS k, IF(id % 3 = 0, 0, id % 211) AS many, IF(id % 5 = 0 OR id % 7 = 6, NULL, hash(id) % 40) AS n,
  xxhash64(id) AS big, hash(id) / 977 AS x, float(hash(id) / 3) AS f, CAST(hash(id) / 1000 AS DECIMAL(12, 3)) AS d,
  CAST(xxhash64(id % 90) AS DECIMAL(38, 10)) * 1000 AS wide, tinyint(hash(id) % 128) AS tiny,
  array(0d, -0d, double('NaN'), double('Infinity'), -double('Infinity'), 1d, -0d, 0d)[int(pmod(hash(id), 8))] AS odd,
  make_ym_interval(0, hash(id) % 999) AS months, make_dt_interval(0, 0, 0, id * id % 977 / 7) AS span,
  date_from_unix_date(hash(id) % 20000) AS day, timestamp_micros(pmod(xxhash64(id), 4000000000000000)) AS moment FROM range(0, 900, 1, 3);
SELECT k, percentile(n, array(0.5, 0, 1, 0.333, 0.5)), percentile(big, array(0.1, 0.77)), percentile(x, array(0.9)), percentile(f, array(0.41)),
  percentile(d, array(0.25)), percentile(wide, array(0.6, 0.01)), percentile(tiny, array(0.3)), median(months), median(span), count(*) FROM t GROUP BY k;
SELECT many, percentile(x, array(0.3)), percentile(n, array(0.5)) FILTER (WHERE k < 2), approx_percentile(x, array(0.7, 0.2), 3), max(d) FROM t GROUP BY many;
SELECT k, percentile(odd, array(0, 0.2, 0.3, 0.45, 0.6, 0.7, 0.8, 1)), approx_percentile(odd, array(0, 0.2, 0.45, 0.6, 0.8, 1), 10) FROM t GROUP BY k;
SELECT k, median(d), percentile_cont(0.3) WITHIN GROUP (ORDER BY n DESC), percentile_disc(0.3) WITHIN GROUP (ORDER BY x),
  percentile_disc(0) WITHIN GROUP (ORDER BY wide DESC), percentile_disc(0.75) WITHIN GROUP (ORDER BY span DESC) FROM t GROUP BY k;
SELECT median(n), approx_percentile(n, array(0.5)), percentile(DISTINCT n, array(0.2)) FROM t WHERE id % 1000 = 999;
SELECT k, percentile(DISTINCT n, array(0.2)), percentile(x, array(0.5)), approx_percentile(big, 0.5) FROM t GROUP BY k;
SELECT k, approx_percentile(n, array(0.9, 0.1, 0.5, 0.5, 0, 1), 7), approx_percentile(big, 0.3, 20), approx_percentile(f, array(0.5), 1),
  approx_percentile(d, 0.6, 50) * 2, approx_percentile(tiny, 0.5), approx_percentile(months, 0.2, 9), approx_percentile(span, 0.2),
  approx_percentile(day, array(0.4), 30), approx_percentile(moment, 0.8, 4) FROM t GROUP BY k;
-- allow: JVM expression
SELECT k, approx_percentile(wide, 0.5), percentile(x, array(0.5), abs(n)), percentile(x, array()) FROM t GROUP BY k;
-- allow: JVM expression
SELECT percentile(x, 0.5, n) FROM t;
-- allow: may show the scale
SELECT k, string(approx_percentile(CAST(n AS DECIMAL(9, 2)), 0.5)) FROM t GROUP BY k;
SET spark.sql.legacy.percentileDiscCalculation=true;
SELECT k, percentile_disc(0.35) WITHIN GROUP (ORDER BY tiny) FROM t GROUP BY k;
