-- rerun: aqe off
CREATE TABLE t USING parquet AS SELECT id, CAST(id % 7 AS INT) k, concat('s', id % 5) s, date_add(DATE'2020-01-30', CAST(id AS INT)) d FROM range(0, 40, 1, 2);
SELECT /*+ BROADCAST(b, c) */ a.id, b.id, c.id FROM t a JOIN t b ON a.k = b.k AND a.id < b.id JOIN t c ON a.k = c.k AND a.id > c.id;
SELECT /*+ BROADCAST(b, c) */ a.id, b.s, c.d FROM t a LEFT JOIN t b ON a.k = b.k AND a.s < b.s AND a.d <> b.d LEFT JOIN t c ON a.k = c.k AND a.d < c.d AND a.s <> c.s;
SELECT id, k IN (SELECT k + 3 FROM t), k + 1 NOT IN (SELECT k + 3 FROM t) FROM t WHERE k + 2 IN (SELECT k + 3 FROM t);
SELECT k, sum(id) FROM t WHERE s = 's1' GROUP BY k UNION ALL SELECT k, sum(id) FROM t WHERE s = 's2' GROUP BY k;
SELECT k, count(*) FROM (SELECT k FROM t GROUP BY k UNION ALL SELECT k FROM t WHERE k > 2 GROUP BY k UNION ALL SELECT k FROM t WHERE id > 99 GROUP BY k) GROUP BY k;
SELECT count(*) FROM (SELECT * FROM t WHERE id > 99 ORDER BY k LIMIT 2);
