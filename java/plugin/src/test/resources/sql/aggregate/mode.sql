-- Most groups have ties, which the order of Spark's hash map decides.
SET spark.sql.objectHashAggregate.sortBased.fallbackThreshold=100000;
CREATE TABLE t USING parquet AS SELECT id, id % 5 AS k, id % 150 AS many, IF(id % 4 = 0 OR id % 5 = 4, NULL, hash(id) % 400) AS n, xxhash64(id) AS big,
  concat(repeat('é', int(id % 9)), hash(id) % 50) AS s, hash(id) / 7 AS x, float(hash(id) / 3) AS f, CAST(hash(id) / 1000 AS DECIMAL(12, 3)) AS d,
  array(0d, -0d, double('NaN'), 1d)[int(id % 4)] AS odd, smallint(hash(id) % 999) AS small, date_from_unix_date(hash(id) % 9999) AS day FROM range(0, 1200, 1, 3);
SELECT k, mode(n), mode(big), mode(s), mode(x), mode(f), mode(d), mode(odd), mode(small), mode(day), mode(id % 2 = 0) FROM t GROUP BY k;
SELECT many, mode(big), mode(s) FILTER (WHERE n > 0), sum(n) FROM t GROUP BY many;
SELECT k, mode(n, true), mode() WITHIN GROUP (ORDER BY s), mode() WITHIN GROUP (ORDER BY s DESC), mode() WITHIN GROUP (ORDER BY odd DESC),
  mode() WITHIN GROUP (ORDER BY d DESC), mode(f, true) FROM t GROUP BY k;
SELECT mode(big), mode(n) FILTER (WHERE k = 4) FROM t;
-- allow: JVM expression
SELECT k, mode(struct(n, s)), mode(array(big)), mode(CAST(d AS DECIMAL(30, 5))) FROM t GROUP BY k;
