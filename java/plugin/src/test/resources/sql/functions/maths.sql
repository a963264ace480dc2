CREATE TABLE t USING parquet AS SELECT * FROM VALUES
  (1, 'x', 1.5D, array(1, NULL), map('a', NULL, 'b', 2)), (300, '12', double('NaN'), array(NULL, 2), map('c', 1)), (NULL, NULL, NULL, NULL, NULL),
  (2147483647, ' 7.5 ', 1E30D, array(), map()) AS v(i, s, d, a, m);
-- Commonly bad values are null with no help from Spark.
SELECT try_cast(s AS INT), try_cast(s AS DOUBLE), try_cast(s AS DECIMAL(3, 2)), try_cast(s AS BOOLEAN), try_cast(i AS TINYINT), try_cast(d AS INT),
  try_cast(d AS DECIMAL(9, 2)), try_cast(array(s) AS ARRAY<INT>), try_add(i, i), try_multiply(i, i), try_to_number(s, '99') FROM t;
-- The second argument of nanvl fails only where the first is NaN.
SELECT nanvl(d, int(s)) FROM t;
-- allow: Deferred rows
SELECT nanvl(d, tinyint(i)) FROM t;
-- allow: Deferred rows
SELECT CAST(named_struct('a', array(s)) AS STRUCT<b: ARRAY<INT>>) FROM t;
-- allow: Deferred rows
SELECT to_number(s, '99') FROM t;
-- allow: Deferred rows
SELECT bit_get(i, i) FROM t;
-- allow: Deferred rows
SELECT conv(concat(i, i, i), 10, 16) FROM t;
SET spark.sql.ansi.enabled=false;
SELECT int(s), double(s), boolean(s), tinyint(i), smallint(d), CAST(i AS DECIMAL(3, 1)), i + i, conv(concat(i, i, i), 10, 16),
  CAST(array(s) AS ARRAY<INT>), binary(i), binary(bigint(-i)), binary(smallint(i)) FROM t;
SET spark.sql.legacy.castComplexTypesToString.enabled=true;
SELECT string(a), string(m), string(struct(i, s, a)) FROM t;
