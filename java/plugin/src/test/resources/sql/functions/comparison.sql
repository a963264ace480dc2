CREATE TABLE v USING parquet AS SELECT *, CAST(d AS FLOAT) f, CAST(s AS BINARY) y, date_add(DATE'2000-01-01', b) day,
  timestamp_seconds(b) ts FROM VALUES
  (true, -128Y, -2147483648, -9223372036854775808L, double('-Inf'), ''),
  (false, 0Y, 0, 0L, double('-0.0'), 'a'),
  (true, 1Y, 1, 1L, 0D, 'twelve bytes'),
  (false, 5Y, 5, 5L, 1.5D, 'twelve bytes and more'),
  (true, 6Y, 6, 6L, double('Inf'), 'twelve bytes and mord'),
  (false, 127Y, 2147483647, 9223372036854775807L, double('NaN'), 'é'),
  (NULL, NULL, NULL, NULL, NULL, NULL) AS v(o, b, i, l, d, s);
CREATE TABLE t USING parquet AS
SELECT /*+ COALESCE(1) */ x.*, z.o o2, z.b b2, z.i i2, z.l l2, z.d d2, z.f f2, z.s s2, z.y y2, z.day day2, z.ts ts2 FROM v x, v z;
SELECT o = o2, b = b2, i = i2, l = l2, d = d2, f = f2, s = s2, y = y2, day = day2, ts != ts2,
  o < o2, b <= b2, i > i2, l >= l2, d < d2, d >= d2, f <= f2, f > f2, s < s2, y >= y2, day < day2, ts > ts2,
  o <=> o2, i <=> i2, d <=> d2, s <=> s2, i <=> 5 FROM t;
SELECT i < 5, 5 < i, i <= 2147483647, i > 2147483647, l < -9223372036854775808L, l >= -9223372036854775808L,
  l > 9223372036854775807L, b = 5Y, i BETWEEN 1 AND 5, l > 5 AND l < 1, i < 1 OR i > 5, d = 0, d > 1e300, d = double('NaN'),
  s = 'a', s = 'twelve bytes and more', s > 'twelve bytes', day <= DATE'2000-01-06' FROM t;
SELECT i IN (1, 5), i IN (1, NULL), l NOT IN (0, 6), b IN (1, 2, 3, 4, 5, 7, 8, 9, 10, 11, 12, 13), d IN (0, double('NaN')),
  f IN (1.5F, float('-0.0')), d IN (0, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, double('NaN')), s IN ('', 'twelve bytes and more', NULL),
  s IN ('a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'i', 'j', 'twelve bytes', 'twelve bytes and mord'), y IN (X'61', X'C3A9'),
  day IN (DATE'2000-01-02', DATE'1999-01-01') FROM t;
SELECT least(o, o2), least(b, b2, 3Y), greatest(i, i2), greatest(l, l2), least(d, d2), greatest(d, d2), greatest(f, f2),
  least(s, s2), greatest(day, day2), isnan(d), isnan(f), s IS NULL, i IS NOT NULL, NOT o FROM t;
-- allow: JVM expression
SELECT i IN (i2, 5), s COLLATE UTF8_LCASE = 'A', array(i) < array(i2) FROM t;
