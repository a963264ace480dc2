-- Spark computes a later sort key only for rows that tie on the earlier ones.
CREATE TABLE t USING parquet AS SELECT id, least(id, 6) AS k, IF(id IN (2, 7), 0, id) AS d FROM range(0, 9, 1, 1);
-- allow: Deferred rows
SELECT id FROM t ORDER BY id, 100 DIV d LIMIT 5;
-- allow: Deferred rows
SELECT id FROM t WHERE id <> 7 ORDER BY k DESC, 100 DIV d LIMIT 7;
SELECT id FROM t ORDER BY k DESC, 100 DIV d LIMIT 1;
-- order: exact
-- allow: Deferred rows
SELECT id FROM t WHERE id <> 7 SORT BY k, 100 DIV d, -id;
SELECT id FROM t SORT BY k, 100 DIV d;
-- A top-N computes even its first key only to compare two rows.
-- allow: Deferred rows
SELECT id FROM t WHERE id = 2 ORDER BY 100 DIV d LIMIT 3;
SELECT id FROM t WHERE id IN (2, 3) ORDER BY 100 DIV d LIMIT 3;
