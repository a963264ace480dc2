-- rerun: ansi off
CREATE TABLE v USING parquet AS
SELECT try_cast(x AS DECIMAL(9, 2)) n, try_cast(x AS DECIMAL(18, 5)) m, try_cast(x AS DECIMAL(38, 10)) w,
  try_cast(x AS DECIMAL(38, 37)) f, try_cast(x AS DECIMAL(38, 0)) z
FROM VALUES ('0'), ('1'), ('-0.005'), ('0.15'), ('-2.5'), ('3.3333333333333333333333333333333333333'), ('-9999999.99'),
  ('1234567.895'), ('4611686018427.38790'), (NULL) AS v(x);
CREATE TABLE t USING parquet AS SELECT /*+ COALESCE(1) */ x.*, y.n n2, y.m m2, y.w w2, y.f f2, y.z z2 FROM v x, v y;
SELECT n + n2, n - m2, m + w2, w - w2, z + f2, n * n2, m * m2, w * w2, f * f2, n * (1 - n2) * (1 + n), -w, -n, abs(m), abs(f) FROM t;
SELECT n / n2, m / n2, w / n2, z / n2, f / n2, n / w2, w / w2, n div n2, w div m2, n % n2, w % m2, pmod(n, m2), pmod(w, n2)
FROM t WHERE n2 != 0;
SELECT n / n2 FROM t;
SELECT round(n), round(n, 1), round(m, 4), round(m, 9), round(w, 2), round(f, 20), round(n, -1), round(w, -3) FROM v;
SELECT n < m2, w = w2, n >= 0.15, w > 1, f <=> f2, least(n, m2, w), greatest(z, z2), n IN (1, 0.15), w IN (1, -2.5, 7) FROM t;
SELECT n2, sum(n), avg(n), sum(m), avg(m), sum(w), avg(w), stddev(n), variance(m) FROM t GROUP BY n2;

CREATE TABLE h USING parquet AS SELECT CAST(x AS DECIMAL(38, 0)) z, CAST(CAST(x AS DECIMAL(38, 0)) / 1e21BD AS DECIMAL(38, 20)) w
FROM VALUES ('99999999999999999999999999999999990000'), ('-18446744073709551616'), ('340282366920938463463374607431768211'), ('7'), (NULL) AS v(x);
CREATE TABLE huge USING parquet AS SELECT /*+ COALESCE(1) */ x.*, y.z z2, y.w w2 FROM h x, h y;
-- allow: Deferred rows
SELECT try_add(z, z2), try_subtract(w, z2), try_multiply(z, z2), try_multiply(w, w2), try_divide(z, z2), try_divide(w, z2),
  try_divide(w, w2), try_mod(z, z2) FROM huge;
-- allow: Deferred rows
SELECT z * z2 FROM huge;

SET spark.sql.decimalOperations.allowPrecisionLoss = false;
-- allow: Deferred rows
SELECT try_add(z, f2), try_multiply(f, w2), try_divide(f, z2), try_divide(f, n2), try_divide(w, f2) FROM t;
