SET spark.sql.autoBroadcastJoinThreshold = -1;
SET spark.gluten.sql.columnar.forceShuffledHashJoin = false;
CREATE TABLE l USING parquet AS SELECT id, IF(id % 11 = 0, NULL, CAST(id % 17 AS INT)) AS k,
  CAST(id % 3 AS SMALLINT) AS j, concat('a rather long key ', id % 13) AS s FROM range(0, 90, 1, 2);
CREATE TABLE r USING parquet AS SELECT id, IF(id % 7 = 0, NULL, CAST(id % 12 + 9 AS INT)) AS k,
  CAST(id % 2 AS SMALLINT) AS j, concat('a rather long key ', id % 20) AS s FROM range(0, 30, 1, 2);
SELECT * FROM l JOIN r ON l.k = r.k AND l.id > r.id SORT BY l.k;
SELECT * FROM l LEFT JOIN r ON l.s = r.s AND l.j = r.j;
SELECT * FROM l RIGHT JOIN r ON l.k + 1 = r.k AND l.id < r.id;
SELECT * FROM l FULL JOIN r ON l.k = r.k AND l.id <> r.id;
SELECT * FROM l SEMI JOIN r ON l.k = r.k AND l.id > r.id;
SELECT * FROM l ANTI JOIN r ON l.k = r.k;
SELECT * FROM l WHERE id < 3 OR EXISTS (SELECT 1 FROM r WHERE r.k = l.k);
-- The second join relies on the order of the first.
SELECT count(*) FROM l JOIN r ON l.k = r.k JOIN l m ON m.k = r.k;
SELECT id, (SELECT r.s FROM r WHERE r.id = l.id) FROM l;
SELECT id, (SELECT r.s FROM r WHERE r.k = l.k) FROM l;
