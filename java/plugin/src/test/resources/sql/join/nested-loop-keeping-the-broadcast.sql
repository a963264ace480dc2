-- rerun: aqe off
CREATE TABLE l USING parquet AS SELECT id, IF(id % 11 = 0, NULL, CAST(id % 17 AS INT)) AS k,
  array(concat('a rather long key ', id % 13)) AS a FROM range(0, 40, 1, 3);
CREATE TABLE r USING parquet AS SELECT id, IF(id % 7 = 0, NULL, CAST(id % 12 + 9 AS INT)) AS k,
  named_struct('s', concat('a rather long key ', id % 20)) AS s FROM range(0, 20, 1, 2);
SELECT /*+ BROADCAST(l) */ * FROM l FULL JOIN r ON l.k > r.k + 2;
SELECT /*+ BROADCAST(r) */ * FROM l FULL JOIN r ON l.id BETWEEN r.k AND r.id;
SELECT /*+ BROADCAST(l) */ * FROM l LEFT JOIN r ON l.k > r.k OR l.a[0] = r.s.s;
SELECT /*+ BROADCAST(r) */ r.k, count(l.id) FROM l RIGHT JOIN r ON l.k > r.k GROUP BY r.k;
SELECT /*+ BROADCAST(l) */ * FROM l SEMI JOIN r ON l.k > r.k;
SELECT /*+ BROADCAST(l) */ * FROM l ANTI JOIN r ON l.k > r.k;
SELECT /*+ BROADCAST(l) */ * FROM l SEMI JOIN r;
SELECT /*+ BROADCAST(l) */ count(*) FROM l FULL JOIN r;
SELECT * FROM (SELECT /*+ BROADCAST(l) */ * FROM l) l WHERE id = 0 OR EXISTS (SELECT 1 FROM r WHERE l.k > r.k);
SELECT /*+ BROADCAST(l) */ * FROM l FULL JOIN (SELECT * FROM r WHERE id % 50 = 49) r ON l.k > r.k;
SELECT /*+ BROADCAST(l) */ * FROM (SELECT * FROM l WHERE id % 50 = 49) l FULL JOIN r ON l.k > r.k;
SELECT /*+ BROADCAST(l) */ * FROM l LEFT JOIN (SELECT k, max(id) m FROM r GROUP BY k) r ON l.k > m + (SELECT min(id) FROM r);
