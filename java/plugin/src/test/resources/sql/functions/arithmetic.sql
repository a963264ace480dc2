-- rerun: ansi off
CREATE TABLE v USING parquet AS SELECT CAST(n AS TINYINT) b, CAST(n * 15 AS SMALLINT) s, n * 4001 i, n * 270000001L l
FROM VALUES (-11), (-1), (0), (1), (5), (7), (NULL) AS v(n);
CREATE TABLE small USING parquet AS SELECT /*+ COALESCE(1) */ x.*, y.b b2, y.s s2, y.i i2, y.l l2 FROM v x, v y;
SELECT b + b2, s - s2, i + i2, l - l2, b * b2, s * s2, i * i2, l * l2, -b, -l, abs(s), abs(i) FROM small;
SELECT i / i2, l div l2, i div b2, b % b2, s % s2, i % s2, l % i2, pmod(b, b2), pmod(i, s2), pmod(l, i2) FROM small WHERE b2 != 0;
SELECT i / i2 FROM small;
SELECT l div l2 FROM small;
SELECT i % i2, pmod(i, i2) FROM small;
SELECT try_divide(i, i2), try_mod(l, l2) FROM small;
SELECT round(i), round(b, -1), round(s, -1), round(i, -3), round(l, -9), round(l, -25), round(l, 2) FROM small;

CREATE TABLE e USING parquet AS SELECT * FROM VALUES
  (-128Y, -32768S, -2147483648, -9223372036854775808L), (127Y, 32767S, 2147483647, 9223372036854775807L),
  (-1Y, -1S, -1, -1L), (2Y, 2S, 33, 65L), (NULL, NULL, NULL, NULL) AS e(b, s, i, l);
CREATE TABLE edge USING parquet AS SELECT /*+ COALESCE(1) */ x.*, y.b b2, y.s s2, y.i i2, y.l l2 FROM e x, e y;
SELECT b & b2, s | s2, i ^ i2, l & l2, ~b, ~l, shiftleft(i, i2), shiftleft(l, i2), shiftright(i, i2), shiftright(l, i2),
  shiftrightunsigned(i, i2), shiftrightunsigned(l, i2), b % b2, i % i2, l % l2, pmod(b, b2), pmod(s, s2), pmod(i, i2), pmod(l, l2)
FROM edge;
SELECT try_add(b, b2), try_add(i, i2), try_subtract(s, s2), try_subtract(l, l2), try_multiply(b, b2), try_multiply(i, i2),
  try_multiply(l, l2) FROM edge;
-- allow: Deferred rows
SELECT i + i2, l * l2 FROM edge;
-- allow: Deferred rows
SELECT -i, abs(l) FROM edge;
-- allow: Deferred rows
SELECT l div l2 FROM edge;
-- allow: Deferred rows
SELECT round(b, -1), round(l, -1) FROM edge;

CREATE TABLE f USING parquet AS SELECT CAST(x AS DOUBLE) d, CAST(x AS FLOAT) f FROM VALUES
  ('0'), ('-0.0'), ('NaN'), ('Inf'), ('-Inf'), ('2.5'), ('-0.285'), ('1.005'), ('-7'), ('1234.5678'), (NULL) AS v(x);
CREATE TABLE floats USING parquet AS SELECT /*+ COALESCE(1) */ x.*, y.d d2, y.f f2 FROM f x, f y;
SELECT d + d2, d - d2, d * d2, f + f2, f - f2, f * f2, -d, -f, abs(d), abs(f), sqrt(d), round(d), round(d, 2), round(f, 2), round(d, -2)
FROM floats;
SELECT d / d2, d % d2, f % f2, pmod(d, d2), pmod(f, f2) FROM floats WHERE d2 != 0;
SELECT d / d2 FROM floats;
SELECT d, f2, count(*) FROM floats GROUP BY d, f2;

CREATE TABLE spans USING parquet AS SELECT make_ym_interval(0, b) m, make_dt_interval(0, 0, 0, s) t FROM v;
SELECT m + m, m - INTERVAL 1 YEAR, -m, abs(m), t + t, -t, abs(t) FROM spans;
