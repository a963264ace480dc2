-- rerun: aqe off
CREATE TABLE l USING parquet AS SELECT id, IF(id % 11 = 0, NULL, CAST(id % 17 AS INT)) AS k,
  CAST(id % 3 AS SMALLINT) AS j, concat('a rather long key ', id % 13) AS s FROM range(0, 90, 1, 2);
CREATE TABLE r USING parquet AS SELECT id, IF(id % 7 = 0, NULL, CAST(id % 12 + 9 AS INT)) AS k,
  CAST(id % 2 AS SMALLINT) AS j, concat('a rather long key ', id % 20) AS s FROM range(0, 30, 1, 2);
-- order: exact
SELECT /*+ BROADCAST(r) */ l.* FROM l JOIN r ON l.k = r.k AND l.j = r.j AND l.id > r.id;
SELECT /*+ BROADCAST(l) */ * FROM l RIGHT JOIN r ON l.k + 1 = r.k AND l.id > r.id;
SELECT * FROM l LEFT JOIN r ON l.s = r.s AND l.id > r.id;
SELECT * FROM l SEMI JOIN r ON l.k = r.k;
SELECT * FROM l ANTI JOIN r ON l.k = r.k + 1 AND l.id > r.id;
SELECT * FROM l WHERE id < 3 OR k + 1 IN (SELECT k FROM r);
SELECT * FROM l LEFT JOIN (SELECT * FROM r WHERE id % 50 = 49) r ON l.k = r.k;
SELECT * FROM l WHERE k NOT IN (SELECT k FROM r);
SELECT * FROM l WHERE k NOT IN (SELECT k FROM r WHERE id % 7 > 0);
SELECT * FROM l WHERE k NOT IN (SELECT k FROM r WHERE id % 50 = 49);
-- Spark packs both keys into a long, so the two joins share a broadcast but not a table.
SELECT /*+ BROADCAST(a, b) */ * FROM l JOIN r a ON l.k = a.k JOIN r b ON l.id = b.k;
