-- rerun: aqe off
CREATE TABLE t USING parquet AS
SELECT /*+ COALESCE(1) */ id, CAST(id % 3 AS INT) a, IF(id % 5 = 0, NULL, 'a long group name ' || id % 4) b,
  CAST(id * 1.25 AS DECIMAL(30, 2)) d, array(id, id % 2) xs, timestamp_seconds(id * 70) ts
FROM range(200);
SELECT a, b, sum(d), count(*), grouping_id() FROM t GROUP BY ROLLUP(a, b);
SELECT a, b, xs, max(id), grouping(b) FROM t GROUP BY CUBE(a, b, xs) HAVING a IS NULL OR b IS NULL;
SELECT a, b, count(*) FROM t GROUP BY GROUPING SETS ((a), (a), (b), ());
SELECT a, count(DISTINCT b), sum(DISTINCT d), avg(id), count(DISTINCT id % 7) FILTER (WHERE id > 9) FROM t GROUP BY a;
SELECT count(DISTINCT a), count(DISTINCT b) FROM t;
SELECT a, b, first(id), last(id) FROM t GROUP BY CUBE(a, b);
SELECT a, sum(10 DIV (id - 7)) FROM t GROUP BY ROLLUP(a);
-- order: exact
SELECT * FROM (SELECT id, d, b, 'x' c FROM t) UNPIVOT INCLUDE NULLS (v FOR k IN (b, c));
-- Here a group has rows of several projections.
SELECT v % 3, first(k), last(k), first(v), last(v)
FROM (SELECT id, id + 100 AS p, 1000 - id AS q FROM t) UNPIVOT (v FOR k IN (p, q)) GROUP BY 1;
