CREATE TABLE l USING parquet AS SELECT id, IF(id % 11 = 0, NULL, CAST(id % 17 AS INT)) AS k,
  CAST(id % 3 AS SMALLINT) AS j, concat('a rather long key ', id % 13) AS s FROM range(0, 90, 1, 2);
CREATE TABLE r USING parquet AS SELECT id, IF(id % 7 = 0, NULL, CAST(id % 12 + 9 AS INT)) AS k,
  CAST(id % 2 AS SMALLINT) AS j, concat('a rather long key ', id % 20) AS s FROM range(0, 30, 1, 2);
CREATE TABLE spans USING parquet AS SELECT IF(id = 5, NULL, id * 3) AS lo, id * 3 + id % 4 * id AS hi,
  CAST(IF(id = 7, 'NaN', id - 3.5) AS DOUBLE) AS x, CAST(id AS DECIMAL(30, 2)) * 10000000000000000BD AS wide FROM range(20);
SELECT * FROM l JOIN spans ON l.id >= lo AND l.id < hi;
SELECT /*+ BROADCAST(l) */ * FROM l JOIN spans ON l.id BETWEEN lo - 1 AND hi + 1;
SELECT * FROM spans a JOIN spans b ON a.lo <= b.hi AND b.lo <= a.hi;
SELECT * FROM spans a LEFT JOIN spans b ON a.x > b.x AND a.wide < b.wide;
SELECT * FROM r RIGHT JOIN l ON l.s > r.s AND l.k < 2;
SELECT * FROM l SEMI JOIN r ON l.k > r.k;
SELECT * FROM l ANTI JOIN r ON l.k > r.k OR l.s = r.s;
SELECT * FROM l WHERE (k, j) NOT IN (SELECT k, j FROM r);
SELECT count(*) FROM l CROSS JOIN r;
-- An equality and a range together.
SELECT * FROM l JOIN spans ON l.j = hi % 3 AND l.id BETWEEN lo AND hi;
SELECT * FROM l JOIN spans ON l.id < hi + 9223372036854775800;
SET spark.sql.autoBroadcastJoinThreshold = -1;
SELECT * FROM l JOIN spans ON l.id >= lo AND l.id < hi;
SELECT * FROM (SELECT j, count(*) FROM l GROUP BY j) CROSS JOIN r;
