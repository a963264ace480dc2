-- Spark computes a repeated subexpression first, so it fails though a null skips both of its uses.
CREATE TABLE t USING parquet AS SELECT * FROM VALUES (1, 1, 2), (NULL, NULL, 0) AS v(a, b, d);
SELECT a + 6 % d, b - 6 % d FROM t;
SELECT sum(a + 6 % d), max(b - 6 % d) FROM t;
-- allow: Deferred rows
SELECT a + 6 % d, b - 7 % d FROM t;
-- allow: Deferred rows
SELECT sum(a + 6 % d), max(b - 7 % d) FROM t;
SELECT IF(d = 0, 0, 6 % d), IF(d = 0, 1, 6 % d) FROM t;
