-- rerun: aqe off
CREATE TABLE t USING parquet AS SELECT id, id % 10 AS k FROM range(0, 100, 1, 2);
SELECT count(*) FROM (SELECT * FROM t LIMIT 7);
SELECT count(*) FROM (SELECT * FROM t LIMIT 70 OFFSET 45);
SELECT count(*) FROM (SELECT * FROM t OFFSET 98);
SELECT count(*) FROM (SELECT * FROM t LIMIT 5 OFFSET 200);
SELECT sum(id) FROM (SELECT id FROM t ORDER BY k, id OFFSET 95);
SELECT k FROM t LIMIT 4;
CREATE TABLE one USING parquet AS SELECT id FROM range(0, 20, 1, 1);
-- A limit hides the failure of a later row.
-- allow: Deferred rows
SELECT sum(q) FROM (SELECT 100 DIV (id - 9) AS q FROM one LIMIT 9);
SELECT sum(q) FROM (SELECT 100 DIV (id - 9) AS q FROM one LIMIT 10);
