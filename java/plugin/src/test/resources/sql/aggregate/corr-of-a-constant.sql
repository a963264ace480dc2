-- rerun: ansi off
CREATE TABLE t USING parquet AS SELECT id, 2.5D AS x FROM range(0, 9, 1, 2);
SELECT corr(x, id) FROM t;
