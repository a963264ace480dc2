-- Spark computes the value of first, min_by and max_by only for a row that displaces the one held.
CREATE TABLE t USING parquet AS SELECT /*+ COALESCE(1) */ * FROM VALUES
  (1, 5, NULL), (1, 9, 2), (2, 8, 3), (1, 3, 0), (2, 1, 0) AS v(k, rank, d);
-- allow: Deferred rows
SELECT k, first(6 % d), first(7 % d, true), max_by(8 % d, rank) FROM t GROUP BY k;
SELECT k, min_by(6 % d, rank) FROM t GROUP BY k;
SELECT k, last(6 % d) FROM t GROUP BY k;
SELECT first(6 % d, true) FROM t WHERE rank < 6;
SELECT k, first(6 % d), sum(6 % d) FROM t GROUP BY k;
