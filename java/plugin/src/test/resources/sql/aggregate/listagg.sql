SET spark.sql.objectHashAggregate.sortBased.fallbackThreshold=100000;
CREATE TABLE t USING parquet AS SELECT id, id % 6 AS k, IF(id % 4 = 0, NULL, int(id % 7)) AS n, array(0d, -0d, double('NaN'), 1d, NULL)[int(id % 5)] AS x,
  IF(id % 6 = 5 OR id % 7 = 0, NULL, repeat(concat('é', id % 11), int(id % 5))) AS s FROM range(0, 300, 1, 3);
SELECT k, listagg(s), string_agg(s, ', '), listagg(s, NULL), listagg(s, '|') FILTER (WHERE n > 2), count(*) FROM t GROUP BY k;
SELECT k, listagg(s, '-') WITHIN GROUP (ORDER BY s), listagg(s) WITHIN GROUP (ORDER BY s DESC), listagg(s, ' ') WITHIN GROUP (ORDER BY n),
  listagg(s, ' ') WITHIN GROUP (ORDER BY x DESC NULLS FIRST, n NULLS LAST) FROM t GROUP BY k;
SELECT k, listagg(DISTINCT s, ',') WITHIN GROUP (ORDER BY s DESC), max(n) FROM t GROUP BY k;
SELECT listagg(s, '.') WITHIN GROUP (ORDER BY -id), listagg(s) FILTER (WHERE id < 0) FROM t;
-- No key is computed for a null value.
SELECT k, listagg(s, ',') WITHIN GROUP (ORDER BY 100 DIV (id % 7)) FROM t GROUP BY k;
CREATE TABLE b USING parquet AS SELECT k, n, binary(s) AS bytes FROM t;
SELECT k, listagg(bytes, X'FF00'), listagg(bytes) WITHIN GROUP (ORDER BY n DESC) FROM b GROUP BY k;
