-- rerun: aqe off
CREATE TABLE t USING parquet AS SELECT id, IF(id % 11 = 0, NULL, id % 5) AS k,
  IF(id % 4 = 0, NULL, CAST(id % 9 AS INT)) AS v, CAST(id / 7 AS DECIMAL(9, 2)) AS d,
  concat('name ', id % 13) AS s FROM range(0, 120, 1, 3);
SELECT k + 1, sum(v) * 2, count(v), count(*), avg(v), avg(d), sum(d) FROM t GROUP BY k + 1;
SELECT sum(v), count(*), min(s), avg(d) FROM t WHERE id % 200 = 199;
SELECT DISTINCT k, s FROM t;
SELECT count(*) FROM (SELECT DISTINCT v FROM t);
SELECT k, count(DISTINCT v), sum(DISTINCT v), avg(d), max(s) FROM t GROUP BY k;
SELECT count(DISTINCT v + 1, s), sum(d) FROM t;
-- A string buffer makes Spark plan a sort aggregate.
SELECT k, min(s), max(s) FROM t GROUP BY k;
-- Spark's sort is stable only without null keys.
SELECT id % 5, first(v), last(s), first(v, true) FROM (SELECT /*+ REPARTITION(1) */ * FROM t WHERE id < 40) GROUP BY 1;
-- No row that FILTER leaves out is divided.
SELECT k, sum(100 DIV v) FILTER (WHERE v <> 0), count(*) FILTER (WHERE id > 50) FROM t GROUP BY k;
SELECT k, sum(100 DIV v) FILTER (WHERE id > 5) FROM t GROUP BY k;
