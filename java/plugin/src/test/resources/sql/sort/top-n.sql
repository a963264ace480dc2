-- rerun: aqe off
CREATE TABLE t USING parquet AS SELECT id, nullif(id * 7919 % 101, 50) AS k, 'name ' || id % 7 AS s FROM range(0, 900, 1, 3);
SELECT id, k FROM t ORDER BY k, id LIMIT 12;
SELECT id FROM t ORDER BY k DESC LIMIT 4;
SELECT s, id + 1 AS next FROM t ORDER BY s DESC, k * 2 NULLS LAST, id LIMIT 5 OFFSET 3;
SELECT id FROM t WHERE k = 3 ORDER BY id DESC LIMIT 500 OFFSET 2;
SELECT s, count(*) AS n FROM t GROUP BY s ORDER BY n DESC, s LIMIT 3;
SELECT sum(id) FROM (SELECT id FROM t ORDER BY k, id LIMIT 20);
SELECT a.id FROM t a JOIN (SELECT id FROM t ORDER BY id DESC LIMIT 2) b ON a.id = b.id;
SELECT id FROM t WHERE id % 1000 = 999 ORDER BY k LIMIT 3;
-- The projection sees only the rows that are kept.
SELECT 100 DIV (id - 700) FROM (SELECT id FROM t ORDER BY id LIMIT 3);
SELECT id FROM t ORDER BY 100 DIV (id - 700) LIMIT 3;
