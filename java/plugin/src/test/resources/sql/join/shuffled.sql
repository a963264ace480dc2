-- Each hint makes one side the build side, whatever the join keeps.
SET spark.sql.autoBroadcastJoinThreshold = -1;
CREATE TABLE l USING parquet AS SELECT id, IF(id % 11 = 0, NULL, CAST(id % 17 AS INT)) AS k,
  CAST(id % 3 AS SMALLINT) AS j, concat('a rather long key ', id % 13) AS s FROM range(0, 90, 1, 2);
CREATE TABLE r USING parquet AS SELECT id, IF(id % 7 = 0, NULL, CAST(id % 12 + 9 AS INT)) AS k,
  CAST(id % 2 AS SMALLINT) AS j, concat('a rather long key ', id % 20) AS s FROM range(0, 30, 1, 2);
SELECT * FROM l JOIN r ON l.k = r.k AND l.id > r.id;
SELECT * FROM r JOIN l ON l.k + 1 = r.k * 2 AND l.s <=> r.s;
SELECT * FROM l LEFT JOIN r ON l.k = r.k AND l.id > r.id;
SELECT * FROM r LEFT JOIN l ON l.k + 1 = r.k AND l.id > r.id;
SELECT /*+ SHUFFLE_HASH(l) */ * FROM l RIGHT JOIN r ON l.k = r.k AND l.j = r.j;
SELECT /*+ SHUFFLE_HASH(r) */ * FROM l RIGHT JOIN r ON l.k = r.k AND l.j = r.j;
SELECT * FROM l FULL JOIN r ON l.k + 1 = r.k + 1 AND l.id < r.id * 2;
SELECT * FROM l SEMI JOIN r ON l.k + 1 = r.k AND l.id <> r.id;
SELECT * FROM r SEMI JOIN l ON l.k + 1 = r.k AND l.id <> r.id;
SELECT * FROM l ANTI JOIN r ON l.k = r.k AND l.id > r.id;
SELECT * FROM r ANTI JOIN l ON l.k = r.k AND l.id < r.id;
SELECT * FROM l WHERE id < 3 OR EXISTS (SELECT 1 FROM r WHERE r.k = l.k + 1 AND r.id > l.id);
SELECT * FROM r WHERE id < 3 OR NOT EXISTS (SELECT 1 FROM l WHERE r.k + 1 = l.k);
SELECT count(*) FROM l JOIN r USING (s);
