-- rerun: aqe off
CREATE TABLE t USING parquet AS SELECT id, CAST(id % 7 AS INT) k, concat('s', id % 5) s, date_add(DATE'2020-01-30', CAST(id AS INT)) d FROM range(0, 40, 1, 2);
SELECT id FROM t ORDER BY id * (SELECT min(k) - 1 FROM t);
SELECT id, (SELECT max(s) FROM t) FROM t ORDER BY id * (SELECT min(k) - 1 FROM t) LIMIT 3;
SELECT id FROM t DISTRIBUTE BY id % (SELECT max(k) FROM t);
SELECT id, explode(array(k, (SELECT max(k) FROM t))) FROM t;
SELECT k, sum(id + (SELECT max(k) FROM t)) FILTER (WHERE id > (SELECT avg(id) FROM t)), count(DISTINCT s) FROM t GROUP BY ROLLUP (k);
SELECT /*+ BROADCAST(b) */ a.id, b.id FROM t a LEFT JOIN t b ON a.id + (SELECT max(k) FROM t) = b.id AND a.k < b.k + (SELECT min(k) + 1 FROM t);
SELECT id, s LIKE (SELECT max(s) FROM t WHERE k > 99), substring(s, (SELECT max(k) - 4 FROM t)), round(id / 7, 1) IN (1, (SELECT max(k) FROM t WHERE k > 99)) FROM t;
