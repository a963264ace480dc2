-- Spark computes the value of first, min_by and max_by only for a row that displaces the one held.
-- These have no groups, since in either engine a group that spills starts afresh.
CREATE TABLE t USING parquet AS SELECT /*+ COALESCE(1) */ * FROM VALUES (5, NULL), (9, 2), (8, 3), (3, 0), (1, 0) AS v(rank, d);
-- allow: Deferred rows
SELECT first(6 % d), max_by(8 % d, rank) FROM t;
SELECT min_by(6 % d, rank) FROM t;
SELECT last(6 % d) FROM t;
SELECT first(6 % d, true) FROM t WHERE rank < 6;
SELECT first(6 % d), sum(6 % d) FROM t;
-- Its two updates repeat the argument, which is therefore computed for every row.
SELECT first(7 % d, true) FROM t;
