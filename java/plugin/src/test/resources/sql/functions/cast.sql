-- rerun: ansi off
CREATE TABLE t USING parquet AS SELECT x > 0 o, CAST(x AS TINYINT) b, CAST(x AS INT) i, CAST(x AS BIGINT) l, CAST(x AS FLOAT) f,
  CAST(x AS DOUBLE) d, CAST(x AS DECIMAL(9, 3)) n, CAST(x AS DECIMAL(38, 20)) w
FROM VALUES (0), (1), (-1), (0.5), (-2.675), (1.005), (99.995), (-127.9), (0.001), (NULL) AS v(x);
SELECT boolean(b), boolean(d), boolean(n), tinyint(o), int(o), double(o), CAST(o AS DECIMAL(3, 1)), bigint(b), smallint(i), tinyint(l),
  float(l), double(i), CAST(i AS DECIMAL(5, 2)), CAST(l AS DECIMAL(38, 30)), int(f), bigint(d), tinyint(d), float(d), double(f),
  CAST(d AS DECIMAL(9, 2)), CAST(f AS DECIMAL(9, 2)), CAST(d AS DECIMAL(38, 18)), int(n), bigint(w), tinyint(w), double(n), float(n),
  double(w), float(w), CAST(n AS DECIMAL(5, 2)), CAST(n AS DECIMAL(38, 30)), CAST(w AS DECIMAL(4, 0)),
  string(o), string(b), string(l), string(n), CAST(string(i) AS BINARY) FROM t;

CREATE TABLE edge USING parquet AS SELECT try_cast(x AS BIGINT) l, try_cast(x AS DOUBLE) d, try_cast(x AS DECIMAL(38, 19)) w, x s
FROM VALUES ('128'), ('-32769'), ('2147483647'), ('2147483648'), ('-9223372036854775808'), ('9223372036854775807'), ('16777217'),
  ('0.9999999999999999999'), ('-2147483648.5'), ('NaN'), ('1e23'), ('0.0000001'), ('0.30000000000000004'), ('+7'), (' 7'), ('-'), (''), ('007') AS v(x);
-- allow: Deferred rows
SELECT try_cast(l AS TINYINT), try_cast(l AS INT), float(l), double(l), try_cast(l AS DECIMAL(9, 0)), try_cast(d AS INT),
  try_cast(d AS BIGINT), try_cast(d AS DECIMAL(38, 17)), try_cast(w AS INT), try_cast(w AS BIGINT), try_cast(w AS DECIMAL(10, 0)),
  double(w), string(w), try_cast(s AS TINYINT), try_cast(s AS INT), try_cast(s AS BIGINT) FROM edge;
-- allow: Deferred rows
SELECT int(l), smallint(d), int(w) FROM edge;
-- allow: Deferred rows
SELECT int(s) FROM edge;
-- allow: Deferred rows
SELECT CAST(w AS DECIMAL(5, 1)) FROM edge;
