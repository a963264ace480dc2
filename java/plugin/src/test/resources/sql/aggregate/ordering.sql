-- Spark drops the sorts that its sort aggregate makes redundant.
-- rerun: aqe off
CREATE TABLE t USING parquet AS SELECT (id * 37) % 23 AS k, concat('name ', id) AS s FROM range(0, 100, 1, 2);
-- order: exact
SELECT k, max(s) FROM (SELECT /*+ REPARTITION(1) */ * FROM t) GROUP BY k ORDER BY k;
-- order: exact
SELECT k, max(s) FROM t GROUP BY k SORT BY k;
SELECT /*+ MERGE(a) */ * FROM (SELECT k, max(s) FROM t GROUP BY k) a JOIN t USING (k);
